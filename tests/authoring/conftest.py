import pytest

from authoring.drafts import services as drafts
from tests.authoring.desk import Desk


@pytest.fixture
def desk_for(project, author):
    return lambda spec, user=author: Desk(user, drafts.import_task(actor=user, project=project, spec=spec)[0])
