from tests.authoring.conftest import desk_for  # noqa: F401
