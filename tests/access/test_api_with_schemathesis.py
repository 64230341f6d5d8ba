"""Generated requests, right and wrong, to every endpoint, in this process."""

import pytest
import schemathesis
from django.core.signals import request_finished, request_started
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections, transaction
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance

from core.accounts.tokens import make_token
from goldsmith.api.schema import document

EXAMPLES = 3  # Of each kind, for each endpoint. Raise it for a longer search.
CALL_OTHER_SERVERS = {"try_model", "import_from_hub"}


@pytest.mark.slow
def test_no_request_gives_a_server_error_or_an_answer_outside_the_schema(scene, request):
    for signal in (request_started, request_finished):  # As Django's test client does, to stay in the transaction.
        signal.disconnect(close_old_connections)
        request.addfinalizer(lambda signal=signal: signal.connect(close_old_connections))
    scene.owner.is_admin = True
    scene.owner.save()
    headers = {"Authorization": f"Bearer {make_token(actor=scene.owner, name='Fuzz')}"}
    schema = schemathesis.openapi.from_dict(document())
    schema.app = get_wsgi_application()
    faults, statuses = {}, set()

    for operation in (result.ok() for result in schema.get_all_operations()):
        if operation.definition.raw["operationId"] in CALL_OTHER_SERVERS:
            continue
        # Real ids and a real version, or nearly every request would end at "not found" or "conflict".
        ids = {name: scene.ids[name] for name in scene.ids if f"{{{name}}}" in operation.path}
        wrong = [GenerationMode.NEGATIVE] if operation.body or len(operation.query) else []
        kinds = [operation.as_strategy(mode, path_parameters=ids) for mode in (GenerationMode.POSITIVE, *wrong)]

        @settings(
            max_examples=EXAMPLES * len(kinds) if wrong else 1,
            derandomize=True,
            database=None,
            deadline=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        @given(st.one_of(kinds))
        def attempt(case):
            for part in (case.body, case.query):
                if isinstance(part, dict) and type(part.get("version")) is int:
                    part["version"] = scene.task.version
            with transaction.atomic():
                response = case.call(headers=headers)
                transaction.set_rollback(True)
            statuses.add(response.status_code)
            try:
                case.validate_response(response, checks=[not_a_server_error, response_schema_conformance])
            except schemathesis.errors.FailureGroup as failures:
                faults[case.operation.label] = (
                    f"{failures.exceptions[0]}"[:300] + f" with {case.body} {case.query}"[:300]
                )

        attempt()
    assert not faults, "\n".join(f"{label}: {fault}" for label, fault in faults.items())
    assert statuses >= {200, 201, 202, 204, 400, 422}
