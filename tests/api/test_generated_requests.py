"""Schemathesis makes valid and invalid requests for every route, and none may cause a 500."""

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from antecede.server.api.app import create_api
from tests.deployments import Server, wait_until
from tests.runs import chain_csv

SCHEMA = schemathesis.openapi.from_dict(create_api().openapi())
# Deletes come last, and a dataset's the very last, so that the others find something.
OPERATIONS = sorted(
    (found.ok() for found in SCHEMA.get_all_operations()),
    key=lambda each: (each.method.upper() == "DELETE", each.path == "/api/datasets/{dataset_id}"),
)
MODES = list(schemathesis.GenerationMode)
EACH = settings().max_examples // 8


def stock(server):
    """Real things for the requests to name. The worker then leaves: new runs just wait."""
    dataset = server.upload("chain.csv", chain_csv(variables=4))
    design = {"dataset_id": dataset, "arms": [{"algorithm": "k2"}], "repeats": 2}
    experiment = server.client.post("/api/experiments", json=design).json()["id"]
    run = server.start_run(dataset)
    server.wait_for_run(run)
    server.client.post(f"/api/runs/{run}/confidence", json={"resamples": 2})
    url = f"/api/experiments/{experiment}"
    wait_until(lambda: server.client.get(url).json()["progress"]["finished"] == 2, "the experiment")
    for worker in server.worker_processes():
        worker.kill()
    ids = {"dataset_id": dataset, "run_id": run, "runs": run, "experiment_id": experiment}
    return ids | {"network_id": run, "variable": "v1"}


@pytest.fixture(
    scope="module", params=["team", pytest.param("machine", marks=pytest.mark.thorough)]
)
def stocked(request, tmp_path_factory):
    """PostgreSQL refuses more than SQLite does, such as a NUL in a name or too large a number."""
    backing = request.getfixturevalue("backing") if request.param == "team" else None
    with Server(tmp_path_factory.mktemp(request.param), backing, workers=0) as server:
        server.add_worker()
        yield server, stock(server)


@pytest.mark.parametrize("operation", OPERATIONS, ids=lambda each: each.label)
def test_no_request_causes_a_server_error(stocked, operation):
    server, ids = stocked
    cases = st.one_of(operation.as_strategy(generation_mode=mode) for mode in MODES)

    @settings(max_examples=EACH, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
    @given(cases, st.sampled_from([True, True, True, False]))
    def send(case, real):
        if isinstance(case.body, dict) and isinstance(case.body.get("rows"), int):
            case.body["rows"] = min(case.body["rows"], 500)
        for part in (case.path_parameters, case.query, case.body):
            if real and isinstance(part, dict):
                part.update({name: ids[name] for name in part.keys() & ids.keys()})
        response = case.call(base_url=server.url, headers=dict(server.client.headers), timeout=120)
        assert response.status_code < 500, server.log[-3000:]
        if response.status_code >= 400:
            assert isinstance(response.json()["detail"], str)

    send()
