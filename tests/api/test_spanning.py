"""Experiments over several datasets, samples and metrics."""

import csv
import json
import subprocess
import sys
from statistics import fmean

import pytest
from scipy import stats

from antecede.formats.networks import example_network, write_network
from tests.api.test_experiments import add_asia, await_status, get, post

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
    assert (finished["target"], finished["measure"]["name"]) == (None, "cpdag_shd")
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


def test_the_command_gives_the_servers_numbers(rows, tmp_path):
    (tmp_path / "design.json").write_text(json.dumps(DESIGN))
    command = ["antecede", "experiment", tmp_path / "design.json", "--output", tmp_path / "r.csv"]

    subprocess.run([sys.executable, "-m", *command], check=True)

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

    assert "do not compare" in scores["anova"]["sentence"]
    assert gaps["anova"]["degrees_of_freedom"] == [1, 30]


def test_the_share_of_targets_ends_where_the_gaps_say(any_server, finished, rows):
    first, *_ = get(any_server, f"experiments/{finished['id']}/targets")["items"]

    gaps = [row["gap"] for row in rows if row["cell"].endswith("K2 · metric bic")]
    targets = [10 ** (3 - step / 5) for step in range(21)]
    assert first["label"] == "K2 · metric bic"
    assert first["shares"][-1] == pytest.approx(fmean(g <= t for g in gaps for t in targets))


def test_deleting_takes_the_samples_but_for_one_that_is_in_use(any_server):
    design = {"networks": ["asia"], "rows": [50], "arms": [{"algorithm": "k2"}], "repeats": 2}
    experiment = finish(any_server, design)
    kept, gone = (any_server.get_run(r["id"])["dataset_id"] for r in experiment["cells"][0]["runs"])
    any_server.wait_for_run(any_server.start_run(kept))

    assert any_server.client.delete(f"/api/experiments/{experiment['id']}").status_code == 204

    assert any_server.client.get(f"/api/datasets/{gone}").status_code == 404
    assert kept in {dataset["id"] for dataset in get(any_server, "datasets", limit=500)["items"]}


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
