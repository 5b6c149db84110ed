"""Experiments over several datasets, samples and metrics."""

import csv
import json
from statistics import fmean

import pytest
from scipy import stats

from antecede.io.networks import example_network, write_network
from tests.api.test_experiments import add_asia, await_status, get, post
from tests.forking import antecede

DESIGN = {
    "networks": ["asia", "sachs"],
    "rows": [100, 400],
    "metrics": ["bic", "auto"],
    "arms": [{"algorithm": "k2"}, {"algorithm": "tabu"}],
    "repeats": 2,
    "seed": 5,
}


def finish(server, design):
    return await_status(server, post(server, "experiments", json=design)["id"], "finished")


@pytest.fixture(scope="module")
def finished(any_server):
    return finish(any_server, DESIGN)


@pytest.fixture(scope="module")
def rows(any_server, finished):
    return get(any_server, f"experiments/{finished['id']}/runs")["items"]


def test_each_repeat_has_a_fresh_sample_that_all_searches_share(any_server, finished, rows):
    runs = [any_server.get_run(row["run"]) for row in rows]

    assert finished["name"] == "K2, Tabu search on Asia, Sachs"
    assert finished["cells"][7]["label"] == "Asia, 400 rows · Tabu search · metric auto"
    assert (finished["target"], finished["measure"]["name"]) == (None, "gap")
    samples = {
        (r["data"], r["rows"], r["repeat"], run["digest"])
        for r, run in zip(rows, runs, strict=True)
    }
    assert len(samples) == len({digest for *_, digest in samples}) == 8
    for row, run in zip(rows, runs, strict=True):
        result = run["result"]
        assert (row["seed"], row["rows"]) == (run["settings"]["seed"], result["rows"])
        assert (row["score"], row["f1"]) == (result["score"], result["comparison"]["f1"])
        assert row["held_out"] == pytest.approx(result["fit"]["log_likelihood"])
        rivals = [
            r
            for r in rows
            if (r["sample_seed"], r["metric"]) == (row["sample_seed"], row["metric"])
        ]
        assert row["gap"] == pytest.approx(max(r["score"] for r in rivals) - row["score"], abs=1e-6)
    listed = {dataset["id"] for dataset in get(any_server, "datasets", limit=500)["items"]}
    assert not listed & {run["dataset_id"] for run in runs}


@pytest.mark.thorough
def test_the_command_gives_the_servers_numbers(rows, tmp_path):
    (tmp_path / "design.json").write_text(json.dumps(DESIGN))
    command = ["experiment", tmp_path / "design.json", "--output", tmp_path / "r.csv"]

    antecede(*command).check_returncode()

    local = list(csv.DictReader((tmp_path / "r.csv").read_text(encoding="utf-8").splitlines()))
    assert list(local[0]) == [name for name in rows[0] if name != "run"]
    for ours, theirs in zip(local, rows, strict=True):
        for name in ours.keys() - {"seconds"}:
            if isinstance(theirs[name], float):
                assert float(ours[name]) == pytest.approx(theirs[name], abs=1e-9), name
            else:
                assert ours[name] == ("" if theirs[name] is None else str(theirs[name])), name


def test_searches_are_ranked_by_their_means_on_each_network_and_size(any_server, finished, rows):
    path = f"experiments/{finished['id']}/across"

    by_error, by_gap = get(any_server, path, measure="shd"), get(any_server, path, measure="gap")

    means = [fmean(row["shd"] for row in rows[cell * 2 : cell * 2 + 2]) for cell in range(16)]
    assert by_error["means"] == [means[block * 4 : block * 4 + 4] for block in range(4)]
    expected = stats.friedmanchisquare(*zip(*by_error["means"], strict=True))
    assert by_error["ranking"]["friedman"]["p"] == pytest.approx(expected.pvalue)
    assert (by_gap["searches"], len(by_gap["blocks"])) == (["K2", "Tabu search"], 8)


def test_scores_of_different_tables_are_not_tested_but_their_gaps_are(any_server, finished):
    path = f"experiments/{finished['id']}/tests"

    scores = get(any_server, path, by="algorithm")
    gaps = get(any_server, path, by="algorithm", measure="gap")

    assert "do not compare" in " ".join(scores["notes"])
    assert scores["anova"] == gaps["anova"]
    assert gaps["anova"]["degrees_of_freedom"] == [1, 7]  # Paired on 8 samples.


def test_the_share_of_targets_ends_where_the_gaps_say(any_server, finished, rows):
    first, *_ = get(any_server, f"experiments/{finished['id']}/targets")["items"]

    gaps = [row["gap"] for row in rows if row["cell"].endswith("K2 · metric bic")]
    targets = [10 ** (3 - step / 5) for step in range(21)]
    assert first["label"] == "K2 · metric bic"
    assert first["shares"][-1] == pytest.approx(fmean(g <= t for g in gaps for t in targets))


@pytest.mark.database
def test_deleting_takes_the_samples_but_for_one_that_is_in_use(any_server):
    design = {"networks": ["asia"], "rows": [50], "arms": [{"algorithm": "k2"}], "repeats": 2}
    experiment = finish(any_server, design)
    kept, gone = (any_server.get_run(r["id"])["dataset_id"] for r in experiment["cells"][0]["runs"])
    any_server.wait_for_run(any_server.start_run(kept))

    assert any_server.client.delete(f"/api/experiments/{experiment['id']}").status_code == 204

    assert any_server.client.get(f"/api/datasets/{gone}").status_code == 404
    assert kept in {dataset["id"] for dataset in get(any_server, "datasets", limit=500)["items"]}


@pytest.mark.parametrize("sampled", [False, True])
def test_errors_follow_a_changed_reference(server, sampled):
    data = {"networks": ["asia"], "rows": [500]} if sampled else {"dataset_id": add_asia(server)}
    experiment = finish(server, {**data, "arms": [{"algorithm": "k2"}], "repeats": 1, "seed": 1})
    [cell], path = experiment["cells"], f"experiments/{experiment['id']}"
    run = server.get_run(cell["runs"][0]["id"])
    reference = f"datasets/{run['dataset_id']}/reference"
    assert cell["figures"]["measures"]["shd"]["mean"] > 0

    server.client.put(f"/api/{reference}/choice", json={"run_id": run["id"]}).raise_for_status()
    replaced = get(server, path)["cells"][0]["figures"]["measures"]
    server.client.delete(f"/api/{reference}").raise_for_status()
    removed = get(server, path)["cells"][0]["figures"]

    assert (replaced["shd"]["mean"], replaced["f1"]["mean"]) == (0, 1)
    assert (removed["errors"], "shd" in removed["measures"]) == (None, False)


def test_measurements_and_an_arc_cost_and_a_network_from_a_file(server):
    asia = {"file": ("chest.bif", write_network(example_network("asia"), "bif"))}
    networks = ["ecoli70", post(server, "networks/file", files=asia)["id"]]
    design = {"networks": networks, "rows": [200], "arms": [{"algorithm": "k2"}], "repeats": 1}

    experiment = finish(server, design | {"metric": "auto", "arc_cost": 3})

    gaussian, own = (server.get_run(c["runs"][0]["id"])["result"] for c in experiment["cells"])
    assert (len(gaussian["measurements"]), gaussian["arc_cost"], own["arc_cost"]) == (46, 3, 3)
    assert gaussian["fit"]["log_likelihood"] > gaussian["fit"]["empty_log_likelihood"]
    assert experiment["cells"][1]["label"].startswith("chest")


def test_the_tests_name_the_cells_that_have_one_run(server):
    arms = [{"algorithm": "k2"}, {"algorithm": "tabu"}]
    experiment = finish(server, {"dataset_id": add_asia(server), "arms": arms, "repeats": 1})

    tests = get(server, f"experiments/{experiment['id']}/tests")

    assert tests["notes"] == ["Not tested, with fewer than two finished runs: K2 and Tabu search."]


@pytest.mark.database
def test_an_experiment_outlives_one_of_its_datasets(any_server):
    first, second = add_asia(any_server), add_asia(any_server)
    design = {"datasets": [first, second], "arms": [{"algorithm": "k2"}], "repeats": 1}
    path = f"experiments/{finish(any_server, design)['id']}"
    assert get(any_server, "experiments", dataset_id=second)["total"] == 1

    any_server.client.delete(f"/api/datasets/{first}")

    left = get(any_server, path)
    assert [len(cell["scores"]) for cell in left["cells"]] == [0, 1]
    assert left["cells"][1]["label"] == "Asia, 500 rows (2) · K2"
    assert left["notes"] == ["Runs have gone with a dataset that was deleted: Asia, 500 rows."]
    any_server.client.delete(f"/api/datasets/{second}")
    assert any_server.client.get(f"/api/{path}").status_code == 404


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"rows": []}, "give both"),
        ({"networks": [], "rows": []}, "needs data"),
        ({"networks": ["atlantis"]}, "'atlantis'"),
        ({"metrics": ["bic", "mdl"]}, "no metric 'mdl'"),
        ({"target": -5}, "one dataset and one metric"),
        ({"rows": [10**9]}, "sampled values"),
        ({"knowledge": {"roots": ["smoke"]}}, "Sachs, 100 rows: "),
    ],
)
def test_a_design_that_cannot_run_is_refused(server, changes, cause):
    assert cause in post(server, "experiments", 422, json=DESIGN | changes)["detail"]


def test_a_reading_joins_its_study_once_and_all_of_a_running_study_is_deleted(server):
    asia = {"network": ("chest.bif", write_network(example_network("asia"), "bif"))}
    [first] = post(server, "studies/larranaga-1996", data={"repeats": 5}, files=asia)["items"]
    path = f"experiments/{first['id']}/readings"

    second, again = post(server, f"{path}/admit", 200), post(server, f"{path}/admit", 200)

    assert [each["sample"]["reading"] for each in (first, second)] == ["genitor", "admit"]
    assert (again["id"], again["dataset_id"]) == (second["id"], first["dataset_id"])
    assert "no reading 'loose'" in post(server, f"{path}/loose", 422)["detail"]
    assert server.client.delete(f"/api/experiments/{second['id']}").status_code == 204
    assert get(server, "experiments", dataset_id=first["dataset_id"])["total"] == 0
    assert get(server, "runs", experiment_id=first["id"])["total"] == 0
