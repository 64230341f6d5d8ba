import pytest

from tests.worlds.editor.shop import Maker


@pytest.fixture
def maker(lead, project):
    return Maker(lead, project)


@pytest.fixture
def shop(maker):
    """The bike shop's world, as yet unpublished."""
    response = maker.start()
    assert response.status_code == 204, response.text
    return maker
