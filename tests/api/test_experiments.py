import json
from io import BytesIO
from statistics import fmean, median, stdev
from zipfile import ZipFile

import polars as pl
import pytest
from scipy import stats

import antecede
from antecede.io.networks import example_network, write_network
from tests.deployments import wait_until
from tests.forking import antecede as command

ARMS = [
    {"algorithm": "k2ga", "options": {"population": [4, 10], "crossover": ["cx", "ap"]}},
    {"algorithm": "k2"},
]


def post(server, path, status=201, **request):
    response = server.client.post(f"/api/{path}", **request)
    assert response.status_code == status, response.text
    return response.json()


def get(server, path, **params):
    response = server.client.get(f"/api/{path}", params=params)
    assert response.status_code == 200, response.text
    return response.json()


def await_status(server, experiment_id, status):
    def arrived():
        experiment = get(server, f"experiments/{experiment_id}")
        return experiment["progress"]["status"] == status and experiment

    return wait_until(arrived, f"the experiment to be {status}", 200)


def add_asia(server):
    return post(server, "datasets/example", json={"example": "asia", "rows": 500, "seed": 1})["id"]


@pytest.fixture(scope="module")
def finished(any_server):
    design = {"dataset_id": add_asia(any_server), "arms": ARMS, "repeats": 3, "seed": 5}
    assert post(any_server, "experiments/size", 200, json=design) == {"cells": 5, "runs": 15}
    return await_status(any_server, post(any_server, "experiments", json=design)["id"], "finished")


def test_a_cells_figures_are_those_of_its_runs(any_server, finished):
    cell = finished["cells"][3]

    runs = [any_server.get_run(run["id"]) for run in cell["runs"]]

    assert finished["name"] == "K2GA, K2 on Asia, 500 rows"
    assert [run["settings"]["seed"] for run in runs] == [8, 13, 18]
    assert runs[0]["settings"]["options"].items() >= {"population": 10, "crossover": "ap"}.items()
    results, figures = [run["result"] for run in runs], cell["figures"]
    scores = [result["score"] for result in results]
    assert cell["scores"] == scores
    assert (figures["mean"], figures["deviation"]) == pytest.approx((fmean(scores), stdev(scores)))
    assert figures["factor_evaluations"] == fmean(each["factor_evaluations"] for each in results)
    assert figures["arcs"] == fmean(len(each["arcs"]) for each in results)
    assert figures["errors"]["deleted"] == fmean(each["comparison"]["deleted"] for each in results)
    reference_score = pytest.approx(runs[0]["reference"]["score"])
    assert finished["target"] == {"score": reference_score, "source": "reference"}


def test_the_target_and_the_base_cell_can_be_chosen_afterwards(any_server, finished):
    scores = finished["cells"][4]["scores"]

    again = get(any_server, f"experiments/{finished['id']}", target=max(scores), base=4)

    figures = again["cells"][4]["figures"]
    assert figures["success_rate"] == pytest.approx(1 / 3)
    assert set(figures["normalised_errors"].values()) == {1}


def test_tests_pool_the_chosen_cells_by_a_factor(any_server, finished):
    scores = [cell["scores"] for cell in finished["cells"]]
    path = f"experiments/{finished['id']}/tests"

    pooled = get(any_server, path, by="population")
    chosen = get(any_server, path, cell=[1, 4])

    assert {box["label"]: box["runs"] for box in pooled["boxes"]} == {
        "population 4": 6,
        "population 10": 6,
    }
    expected = stats.f_oneway(scores[0] + scores[1], scores[2] + scores[3])
    assert pooled["anova"]["p"] == pytest.approx(expected.pvalue)
    assert [box["median"] for box in chosen["boxes"]] == [median(scores[1]), median(scores[4])]


@pytest.mark.parametrize("axis", ["evaluations", "factor_evaluations", "seconds"])
def test_a_median_curve_rises_to_the_median_score(any_server, finished, axis):
    cell = finished["cells"][2]

    [curve] = get(any_server, f"experiments/{finished['id']}/curves", cell=2, axis=axis)["items"]

    assert curve["median"] == sorted(curve["median"])
    assert curve["median"][-1] == median(cell["scores"])
    ends = [any_server.get_run(run["id"])["result"][axis] for run in cell["runs"]]
    assert curve["costs"][-1] == pytest.approx(max(ends))


@pytest.mark.parametrize(
    ("path", "status", "cause"),
    [
        ("?base=5", 422, "no cell 5"),
        ("?target=nan", 422, "'target'"),
        ("/tests?by=mutation", 422, "Choose from algorithm, population, crossover"),
        ("/curves?cell=-1", 422, "no cell -1"),
        ("/findings", 409, "not part of a study"),
    ],
)
def test_a_question_without_an_answer_is_refused(any_server, finished, path, status, cause):
    response = any_server.client.get(f"/api/experiments/{finished['id']}{path}")

    assert response.status_code == status
    assert cause in response.json()["detail"]


def test_a_refused_experiment_or_study_stores_nothing(server):
    design = {"dataset_id": add_asia(server), "arms": ARMS, "time_limit": 1e9}
    before = [get(server, kind)["total"] for kind in ("experiments", "datasets")]
    structure = {"network": ("arcs.csv", b"from,to\na,b\n")}

    assert "time_limit" in post(server, "experiments", 422, json=design)["detail"]
    assert "probabilit" in post(server, "studies/wu-2010", 422, files=structure)["detail"]

    assert [get(server, kind)["total"] for kind in ("experiments", "datasets")] == before


def test_stop_continue_and_delete_with_a_single_run_passing(server):
    dataset = add_asia(server)
    endless = {"dataset_id": dataset, "arms": [{"algorithm": "random"}], "time_limit": 600}
    experiment = post(server, "experiments", json=endless)["id"]
    try:
        await_status(server, experiment, "running")
        assert server.wait_for_run(server.start_run(dataset))["status"] == "finished"

        post(server, f"experiments/{experiment}/stop", 200)
        stopped = await_status(server, experiment, "stopped")
        assert stopped["progress"]["stopped"] == 10
        assert stopped["cells"][0]["figures"] is None

        post(server, f"experiments/{experiment}/continue", 200)
        await_status(server, experiment, "running")
    finally:
        assert server.client.delete(f"/api/experiments/{experiment}").status_code == 204
    assert server.client.get(f"/api/runs/{stopped['cells'][0]['runs'][0]['id']}").status_code == 404
    assert get(server, "experiments", dataset_id=dataset) == {"items": [], "total": 0}


@pytest.mark.thorough
def test_the_exported_report_is_the_one_written_without_a_server(server, tmp_path):
    design = {"networks": ["asia"], "rows": [100, 200], "arms": ARMS, "repeats": 2, "seed": 1}
    design |= {"metric": "bic", "max_factor_evaluations": 3000, "equal_budgets": True}
    started = post(server, "experiments", json=design)["id"]
    antecede.experiment(design, report=tmp_path)
    await_status(server, started, "finished")

    exported = ZipFile(BytesIO(server.client.get(f"/api/experiments/{started}/export").content))

    assert set(exported.namelist()) == {path.name for path in tmp_path.iterdir()}
    for name in ("runs.csv", "traces.csv", "pairs.csv", "pairs-across-data.csv"):
        ours, theirs = (pl.read_csv(each) for each in (tmp_path / name, exported.read(name)))
        assert ours.drop("seconds", strict=False).equals(
            theirs.drop("seconds", "run", strict=False)
        )


@pytest.mark.thorough
def test_a_study_gives_the_same_figures_on_the_server_and_the_command_line(server, tmp_path):
    file = tmp_path / "chest.bif"
    file.write_bytes(write_network(example_network("asia"), "bif"))
    form = {"data": {"repeats": 2}, "files": {"network": (file.name, file.read_bytes())}}

    [started] = post(server, "studies/wu-2010", **form)["items"]
    done = command("study", "wu-2010", "--repeats=2", f"--network={file}", "--json")
    local = json.loads(done.stdout)

    stored = await_status(server, started["id"], "finished")
    assert [(cell["dataset"], cell["algorithm"]) for cell in local["cells"]] == [
        ("chest", name)
        for name in ("chainaco", "k2aco", "chainga", "k2ga", "k2aco", "k2ga", "auto")
        + ("k2aco", "k2ga") * 4
    ]
    for ours, theirs in zip(local["cells"], stored["cells"], strict=True):
        assert (ours["options"], ours["scores"]) == (theirs["options"], theirs["scores"])
    assert get(server, f"experiments/{started['id']}/findings") == local["findings"]
    assert local["findings"]["sheets"][0]["title"] == "Table 3: Asia"
    assert server.client.delete(f"/api/experiments/{started['id']}").status_code == 204
    assert server.client.get(f"/api/datasets/{started['dataset_id']}").status_code == 404


def test_the_networks_that_go_with_an_experiment_are_listed(any_server):
    design = {"networks": ["asia"], "rows": [100], "arms": [{"algorithm": "k2"}], "repeats": 2}
    experiment = post(any_server, "experiments", json=design)["id"]
    first, second = await_status(any_server, experiment, "finished")["cells"][0]["runs"]
    any_server.client.patch(f"/api/networks/{first['id']}", json={"name": "Renamed"})
    edit = {"network_id": second["id"], "arcs": [], "name": "Edited"}
    made = {first["id"], post(any_server, "networks", json=edit)["id"]}

    assert {
        one["id"] for one in get(any_server, "networks", deleted_with=experiment)["items"]
    } == made
    any_server.client.delete(f"/api/experiments/{experiment}")
    assert {any_server.client.get(f"/api/networks/{one}").status_code for one in made} == {404}
