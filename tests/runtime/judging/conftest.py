import pytest

from tests.runtime.judging.cases import case_maker


@pytest.fixture(scope="session")
def case_of(tmp_path_factory):
    return case_maker(tmp_path_factory.mktemp("blobs"))
