"""Requests made up from our own description get no 500, and replies that fit it."""

import pytest
import requests
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance

from tests.recorder.stand_ins import SQUOP_IN_DOUBT, shot
from winkeye.hall.tables.hall import Hall


@pytest.mark.parametrize("mode", list(schemathesis.GenerationMode))
@pytest.mark.slow
def test_no_request_makes_the_server_fail(scorer, game, monkeypatch, mode):
    # A made-up address must never be opened.
    monkeypatch.setattr(Hall, "choose_camera", lambda *_: None)
    monkeypatch.setattr(Hall, "usb_cameras", lambda _: [])
    scorer.post("/api/tables/1/events", json=shot("blue-1", "green-1", doubts=[SQUOP_IN_DOUBT]))
    schema = schemathesis.openapi.from_dict(scorer.get("/openapi.json").json())
    operations = [each.ok() for each in schema.exclude(path_regex="stream$").get_all_operations()]
    statuses = set()

    for operation in operations:
        if mode is schemathesis.GenerationMode.NEGATIVE and not (operation.body or operation.query):
            continue
        known = {name: 1 for name in ("table", "id") if f"{{{name}}}" in operation.path}

        @settings(max_examples=5, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
        @given(operation.as_strategy(mode, path_parameters=known, headers={"If-Match": "*"}))
        def ask(case):
            made_up = case.as_transport_kwargs(base_url="http://testserver") | {"cookies": None}
            request = requests.Request(**made_up).prepare()
            headers = {**request.headers, "Authorization": scorer.headers["Authorization"]}
            reply = scorer.request(case.method, request.url, headers=headers, content=request.body)
            case.validate_response(
                reply, checks=[not_a_server_error, status_code_conformance, response_schema_conformance]
            )
            statuses.add(reply.status_code)

        ask()
    assert 422 in statuses
    assert max(statuses) < 500
