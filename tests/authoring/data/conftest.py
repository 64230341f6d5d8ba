import pytest

from tests.authoring.data.helpers import data_desk


@pytest.fixture
def desk(author, project):
    return data_desk(author, project)
