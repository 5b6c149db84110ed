import csv
import io

import numpy as np
import pyagrum
import pytest

from antecede.io.networks import example_network, read_network, write_network
from tests.api.test_networks import wait_for_bootstrap
from tests.deployments import ENDED, wait_until

FIT = {"preparation": '{"measurements": "keep"}'}


def ask(server, path, status=200, **body):
    response = server.client.post(path, json=body)
    assert response.status_code == status, response.text
    return response.json()


def asia_run(server, **settings):
    dataset = ask(server, "/api/datasets/example", 201, example="asia", rows=2000, seed=3)["id"]
    return server.wait_for_run(server.start_run(dataset, seed=1, **settings))


@pytest.fixture(scope="module")
def asia(server):
    return asia_run(server)


def test_a_run_has_a_network_whose_export_answers_as_its_query_does(server, asia, tmp_path):
    path = f"/api/networks/{asia['network_id']}"
    network = server.client.get(path).json()
    assert sorted(network["arcs"]) == sorted(asia["result"]["arcs"])
    assert (network["comparison"], network["undirected"]) == (
        asia["comparison"],
        asia["undirected"],
    )
    assert network["score"] == pytest.approx(asia["score"])
    (tmp_path / "asia.bif").write_bytes(server.client.get(f"{path}/export").content)
    evidence = {"lung": "yes", "either": "no"}
    expected = pyagrum.getPosterior(
        pyagrum.loadBN(str(tmp_path / "asia.bif")), evs=evidence, target="xray"
    )
    answer = ask(server, f"{path}/query", evidence=evidence)
    assert answer["marginals"]["xray"]["yes"] == pytest.approx(expected[{"xray": "yes"}], abs=1e-5)
    assert ask(server, f"/api/runs/{asia['id']}/query", evidence=evidence) == answer


@pytest.mark.database
def test_an_edit_is_scored_refused_on_a_cycle_and_outlives_its_run(any_server):
    server, run = any_server, asia_run(any_server)
    path, arcs = f"/api/networks/{run['network_id']}", run["result"]["arcs"]
    parent, child = arcs[0]
    family = ask(server, f"{path}/family", variable=child)
    edit = ask(server, f"{path}/edit", arcs=arcs[1:])
    cost = next(one["removal_cost"] for one in family["parents"] if one["name"] == parent)
    assert (edit["score_change"], edit["refitted"]) == (pytest.approx(-cost), [child])
    refused = ask(server, f"{path}/edit", 422, arcs=[*arcs, [child, parent]])
    assert f"'{parent}' → '{child}'" in refused["detail"]

    unsaved = ask(server, f"{path}/query", arcs=arcs[1:], do={parent: "yes"})
    saved = ask(server, "/api/networks", 201, network_id=run["network_id"], arcs=arcs[1:])
    assert server.client.delete(path).status_code == 409
    assert server.client.delete(f"/api/runs/{run['id']}").status_code == 204
    assert server.client.get(path).status_code == 404
    listed = server.client.get("/api/networks", params={"dataset_id": run["dataset_id"]}).json()
    assert [(one["id"], one["run_id"]) for one in listed["items"]] == [(saved["id"], None)]
    assert ask(server, f"/api/networks/{saved['id']}/query", do={parent: "yes"}) == unsaved
    server.client.delete(f"/api/datasets/{run['dataset_id']}")
    assert server.client.get(f"/api/networks/{saved['id']}").status_code == 404


def test_an_averaged_network_stays_the_one_that_was_shown(server):
    run = f"/api/runs/{(ended := asia_run(server))['id']}"

    def measure(seed):
        ask(server, f"{run}/confidence", 201, resamples=6, seed=seed)
        wait_for_bootstrap(server, run, "finished")
        return server.client.get(f"{run}/confidence/network?threshold=0.1").json()

    shown = measure(1)
    assert {(e["parent"], e["child"]) for e in shown["edges"]} >= set(map(tuple, shown["arcs"]))
    asked = {"threshold": 0.1, "fingerprint": shown["fingerprint"]}
    kept = ask(server, "/api/networks", 201, run_id=ended["id"], **asked)
    assert measure(2)["arcs"] != shown["arcs"]
    ask(server, "/api/networks", 409, run_id=ended["id"], **asked)
    assert server.client.get(f"{run}/export", params=asked).status_code == 409
    path = f"/api/networks/{kept['id']}"
    exported = read_network(server.client.get(f"{path}/export?format=net").content, "a.net")
    assert set(exported.arcs) == set(map(tuple, shown["arcs"]))
    assert server.client.get(path).json()["edges"] == shown["edges"]
    choice = f"/api/datasets/{ended['dataset_id']}/reference/choice"
    assert server.client.put(choice, json={"network_id": kept["id"]}).status_code == 200
    assert server.client.get(path).json()["comparison"]["shd"] == 0


def test_lists_follow_the_reference_and_compare_like_with_like(any_server):
    client, run = any_server.client, asia_run(any_server)
    reference = f"/api/datasets/{run['dataset_id']}/reference"

    def listed():
        (one,) = client.get("/api/runs", params={"dataset_id": run["dataset_id"]}).json()["items"]
        own = any_server.get_run(run["id"])["comparison"]
        if own:  # The two scores are summed in another order.
            own["score_difference"] = pytest.approx(own["score_difference"], abs=1e-9, rel=0)
        assert one["comparison"] == own
        return one["comparison"]

    assert listed()["shd"] > 0
    arcs = [arc for arc in run["result"]["arcs"] if "dysp" not in arc] + [["smoke", "tar"]]
    lines = "from,to\n" + "".join(f"{parent},{child}\n" for parent, child in arcs)
    client.put(reference, files={"file": ("arcs.csv", lines)})
    assert (listed()["shd"], listed()["score_difference"]) == (0, pytest.approx(0))
    found = any_server.get_run(run["id"])["reference"]
    assert (found["unmatched"], "dysp" in found["absent"]) == (["tar"], True)
    assert listed()["uncompared"] == 1 + len(found["absent"])
    client.put(f"{reference}/pairing", json={"tar": "dysp"})
    assert listed()["shd"] > 0
    client.delete(reference)
    assert listed() is None


def test_networks_are_searched_told_apart_and_put_into_words(server):
    rows = "yes,high\n" * 240 + "yes,low\n" * 60 + "no,high\n" * 90 + "no,low\n" * 210
    dataset = server.upload("Fumée.csv", f"smokes,tar\n{rows}".encode())
    runs = [server.wait_for_run(server.start_run(dataset, seed=seed)) for seed in (1, 2)]
    found = server.client.get("/api/networks", params={"q": "FUMEE csv"}).json()["items"]
    assert [one["made_with"][-6:] for one in found] == ["seed 2", "seed 1"]
    (finding,) = server.client.get(f"/api/networks/{runs[0]['id']}/findings").json()
    words = "Where smokes is no, tar is low in about 70% of cases, against 20% where it is yes."
    assert (finding["sentence"], finding["value"]) == (words, "no")
    assert (finding["against"], finding["state"]) == ("yes", "low")


def test_a_file_opens_without_data(any_server):
    content = write_network(example_network("asia"), "net")
    opened = any_server.client.post("/api/networks/file", files={"file": ("lungs.net", content)})
    network = opened.json()
    assert (network["name"], network["has_data"], network["undirected"]) == ("lungs", False, [])
    path = f"/api/networks/{network['id']}"
    answer = ask(any_server, f"{path}/query", do={"smoke": "yes"})
    assert answer["marginals"]["lung"]["yes"] == pytest.approx(0.1)
    drivers = ask(any_server, f"{path}/drivers", target="lung")["drivers"]
    assert [one["variable"] for one in drivers if one["adjustment"] is not None] == ["smoke"]
    assert ask(any_server, f"{path}/family", variable="lung")["rows"][0]["probabilities"][0] == 0.1
    assert "needs its data" in ask(any_server, f"{path}/edit", 422, arcs=[])["detail"]
    ask(any_server, f"{path}/validation", 422, target="lung")
    any_server.client.patch(path, json={"labels": {"lung": "Cancer"}})
    far = any_server.client.patch(path, json={"positions": {"lung": [1, -1e308]}})
    assert (far.status_code, "'lung' lies more than 1,000,000" in far.text) == (422, True)
    changed = any_server.client.patch(path, json={"positions": {"lung": [1, 2]}}).json()
    assert (changed["labels"], changed["positions"]) == ({"lung": "Cancer"}, {"lung": [1, 2]})
    assert any_server.client.delete(path).status_code == 204
    arcs_only = {"file": ("arcs.csv", "from,to\na,b\n")}
    assert "only arcs" in any_server.client.post("/api/networks/file", files=arcs_only).text


@pytest.fixture(scope="module")
def clinic(any_server):
    random = np.random.default_rng(0)
    age = random.normal(50, 10, 600).round(1)
    pressure = (80 + 0.8 * age + random.normal(0, 5, 600)).round(1)
    ill = np.where((pressure - 120) / 4 + random.logistic(size=600) > 0, "yes", "no")
    rows = "".join(f"{a},{p},{i}\n" for a, p, i in zip(age, pressure, ill, strict=True))
    upload = {"file": ("clinic.csv", "age,pressure,ill\n" + rows)}
    dataset = any_server.client.post("/api/datasets", files=upload, data=FIT).json()["id"]
    tiers = {"tiers": [["age"], ["pressure"], ["ill"]]}
    run = any_server.wait_for_run(any_server.start_run(dataset, seed=1, knowledge=tiers))
    return f"/api/networks/{run['network_id']}"


def test_measurements_are_queried_described_and_predicted(any_server, clinic):
    assert any_server.client.get(clinic).json()["undirected"] == []
    answer = ask(any_server, f"{clinic}/query", do={"age": 60})
    assert answer["marginals"]["pressure"] == pytest.approx(
        {"mean": 128, "sd": 5, "low": 119.8, "median": 128, "high": 136.2}, abs=1.2
    )
    slope = ask(any_server, f"{clinic}/family", variable="pressure")["coefficients"][1]
    assert slope["low"] < 0.8 < slope["high"]
    upload = {"files": {"file": ("new.csv", "pressure,ill\n128,\n112,maybe\n")}}
    found = any_server.client.post(f"{clinic}/predict", data={"target": "ill"}, **upload).json()
    rows = list(csv.DictReader(io.StringIO(found["csv"])))
    assert [row["ill"] for row in rows] == ["yes", "no"]
    assert float(rows[0]["ill=yes"]) == pytest.approx(1 / (1 + np.exp(-2)), abs=0.05)
    assert "no column for 'age'" in found["notes"][-1]
    binned = any_server.client.get(f"{clinic}/export?format=bif")
    assert "binned.bif" in binned.headers["content-disposition"]
    assert "cut into bins" in binned.text
    assert len(read_network(binned.content, "a.bif").states["age"]) == 3


def test_a_worker_validates_a_network(any_server, clinic):
    assert any_server.client.get(f"{clinic}/validation").json() is None
    ask(any_server, f"{clinic}/validation", 201, target="ill", folds=3)

    def ended():
        job = any_server.client.get(f"{clinic}/validation").json()
        return job["status"] in ENDED and job

    result = wait_until(ended, "the validation")["result"]
    assert result["auc"] == pytest.approx(result["baseline"]["auc"], abs=0.01)
    assert (result["auc"] > 0.85, np.sum(result["confusion"])) == (True, 600)
    assert any_server.client.get(f"{clinic}/misfit").json() == {"pairs": [], "tested": 3}


def test_gaps_that_depend_on_another_column_bias_no_figure(server):
    random = np.random.default_rng(0)
    a = random.integers(2, size=3000)
    b = np.where(random.random(3000) < 0.9, a, 1 - a)
    a_text = np.where((b == 1) & (random.random(3000) < 0.7), "", a.astype(str))
    rows = "a,b\n" + "".join(f"{one},{other}\n" for one, other in zip(a_text, b, strict=True))
    options = {"preparation": '{"gaps": "infer", "held_out": 0.2}'}
    uploaded = server.client.post("/api/datasets", files={"file": ("g.csv", rows)}, data=options)
    dataset = uploaded.json()["id"]
    server.client.put(f"/api/datasets/{dataset}/reference", files={"file": ("r.txt", "[a][b|a]")})
    run = server.wait_for_run(server.start_run(dataset, seed=1, knowledge={"roots": ["a"]}))
    path = f"/api/networks/{run['network_id']}"
    assert run["comparison"]["score_difference"] == pytest.approx(0, abs=1e-6)
    assert server.client.get(path).json()["score"] == pytest.approx(run["score"])
    explained = ask(server, f"/api/runs/{run['id']}/workbench", ordering=["a", "b"])
    assert explained["score"] == pytest.approx(run["score"])
    assert ask(server, f"{path}/query")["marginals"]["a"]["1"] == pytest.approx(0.5, abs=0.03)
    # One bit for b, and the entropy of 90% for the 65% of rows that show a.
    assert run["result"]["fit"]["log_likelihood"] == pytest.approx(-0.693 - 0.65 * 0.325, abs=0.06)


def test_a_sample_of_the_gaussian_example_keeps_its_numbers(server):
    dataset = ask(server, "/api/datasets/example", 201, example="ecoli70", rows=300)
    run = server.wait_for_run(server.start_run(dataset["id"], algorithm="tabu", metric="auto"))
    assert (len(run["result"]["measurements"]), run["result"]["states"]) == (46, {})
    assert run["comparison"]["f1"] > 0.6
    assert not ask(server, f"/api/networks/{run['network_id']}/query", do={"eutG": 1})[
        "approximate"
    ]
