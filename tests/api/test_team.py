"""PostgreSQL, Redis and two workers, with clients that act at the same moment."""

import re
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.deployments import wait_until
from tests.runs import ENDLESS, all_events, assert_one_unbroken_plot, chain_csv, wait_for_progress


@pytest.fixture(scope="module")
def team(team_server):
    second = team_server.launch("worker")
    wait_until(lambda: f"[{second.pid}] Worker" in team_server.log, "a second worker", 280)
    yield team_server
    second.terminate()
    second.wait()


@pytest.fixture
def dataset(team):
    logged, dataset_id = len(team.log), team.upload("chain.csv", chain_csv(variables=12))
    yield dataset_id
    team.client.delete(f"/api/datasets/{dataset_id}")
    assert not re.search("ERROR|Traceback", team.log[logged:])


def at_once(*requests):
    start = threading.Barrier(len(requests))

    def send(request):
        start.wait()
        return request()

    with ThreadPoolExecutor(len(requests)) as threads:
        return list(threads.map(send, requests))


def start_experiment(team, dataset, **design):
    design = {"dataset_id": dataset, "arms": [{"algorithm": "random"}], "seed": 1, **design}
    return team.client.post("/api/experiments", json=design).raise_for_status().json()["id"]


def members(team, experiment):
    page = team.client.get("/api/runs", params={"experiment_id": experiment}).json()
    return sorted(page["items"], key=lambda run: run["repeat"])


def wait_for(team, group, **counts):
    def arrived():
        progress = team.client.get(group).json()["progress"]
        return progress | counts == progress

    wait_until(arrived, f"{group} to have {counts}")


def assert_both_workers_are_free(team, dataset):
    runs = [team.start_run(dataset, **ENDLESS) for _ in range(2)]
    for run in runs:
        wait_for_progress(team, run)


def test_stop_continue_and_delete_reach_both_workers(team, dataset):
    experiment = start_experiment(team, dataset, repeats=3, time_limit=600)
    path = f"/api/experiments/{experiment}"
    first, second, _ = (run["id"] for run in members(team, experiment))
    for run in (first, second):
        wait_for_progress(team, run, 1000)
    team.client.post(f"{path}/stop")
    wait_for(team, path, stopped=3)
    stopped = [team.get_run(run)["result"] for run in (first, second)]

    team.client.post(f"{path}/continue")
    wait_for(team, path, running=2, queued=1)
    team.client.post(f"{path}/stop")
    wait_for(team, path, stopped=3)
    for run, before in zip((first, second), stopped, strict=True):
        after = team.get_run(run)["result"]
        assert all(after[figure] >= before[figure] for figure in ("score", "evaluations"))

    team.client.post(f"{path}/continue")
    wait_for(team, path, running=2)
    assert team.client.delete(path).status_code == 204
    wait_until(lambda: all(f"{run}: dropped" in team.log for run in (first, second)), "both")
    assert team.client.get(f"/api/runs/{first}").status_code == 404


def test_an_experiment_stopped_and_continued_from_two_windows_ends_as_if_undisturbed(team, dataset):
    design = {"repeats": 12, "max_evaluations": 20_000}
    calm, disturbed = (start_experiment(team, dataset, **design) for _ in range(2))
    path = f"/api/experiments/{disturbed}"
    for action in ("stop", "continue", "stop", "continue"):
        wait_until(lambda: team.client.get(path).json()["progress"]["status"] != "queued", "a run")
        answers = at_once(*[lambda to=f"{path}/{action}": team.client.post(to)] * 2)
        assert [answer.status_code for answer in answers] == [200, 200]
    for experiment in (calm, disturbed):
        wait_for(team, f"/api/experiments/{experiment}", finished=12)
    for one, other in zip(members(team, calm), members(team, disturbed), strict=True):
        results = [team.get_run(run["id"])["result"] | {"seconds": 0} for run in (one, other)]
        assert results[0] == results[1]


def test_delete_wins_over_stop_and_continue_at_the_same_moment(team, dataset):
    for _ in range(3):
        path = f"/api/experiments/{start_experiment(team, dataset, repeats=500, time_limit=600)}"
        wait_for(team, path, running=2)
        *others, deletion = at_once(
            lambda path=path: team.client.post(f"{path}/stop"),
            lambda path=path: team.client.post(f"{path}/continue"),
            lambda path=path: team.client.delete(path),
        )
        assert deletion.status_code == 204
        assert {answer.status_code for answer in others} <= {200, 404}
        assert team.client.get(path).status_code == 404
    assert_both_workers_are_free(team, dataset)


def test_a_run_has_one_bootstrap_which_stops_continues_and_goes_with_it(team, dataset):
    run = team.wait_for_run(team.start_run(dataset, algorithm="random", time_limit=0.5))["id"]
    path = f"/api/runs/{run}/confidence"
    for _ in range(2):  # The second time, they also race to replace the first.
        answers = at_once(*[lambda: team.client.post(path, json={"resamples": 500})] * 4)
        assert sorted(answer.status_code for answer in answers) == [201, 409, 409, 409]
        wait_for(team, path, running=2, total=500)
        team.client.post(f"{path}/stop")
        wait_for(team, path, status="stopped")
    team.client.post(f"{path}/continue")
    wait_for(team, path, running=2, stopped=0)
    assert team.client.delete(f"/api/runs/{run}").status_code == 204
    assert_both_workers_are_free(team, dataset)


def test_two_clients_that_edit_while_runs_go_on_lose_no_change(team, dataset):
    path = f"/api/datasets/{dataset}"
    experiment = start_experiment(team, dataset, repeats=50, max_evaluations=50)

    def add_roots(names):
        for name in names:
            status = 409
            while status == 409:
                seen = team.client.get(path).json()
                changed = {"roots": [*seen["knowledge"]["roots"], name]}
                stamp = {"based_on": seen["stamps"]["knowledge"]}
                saved = team.client.put(f"{path}/knowledge", json=changed, params=stamp)
                status = saved.status_code

    names = [f"v{column}" for column in range(12)]
    at_once(lambda: add_roots(names[:6]), lambda: add_roots(names[6:]))
    assert sorted(team.client.get(path).json()["knowledge"]["roots"]) == sorted(names)
    wait_for(team, f"/api/experiments/{experiment}", finished=50)
    last = team.get_run(members(team, experiment)[-1]["id"])
    assert last["settings"]["knowledge"]["roots"] == [], "A run keeps what it was started with"
    assert_one_unbroken_plot(all_events(team, last["id"]))
