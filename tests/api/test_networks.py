import hashlib
import html
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pyagrum
import pytest

from antecede.io.networks import FORMATS, read_network
from tests.deployments import wait_until

# b copies a, and c follows b and d, which are never both 1.
ROWS = [("0,0,0,no", 40), ("0,0,1,yes", 30), ("0,0,1,no", 10), ("1,1,0,yes", 15), ("1,1,0,no", 5)]
DATA = ("a,b,d,<b>c</b>\n" + "".join(f"{row}\n" * times for row, times in ROWS)).encode()
C = "<b>c</b>"
ARCS = [["a", "b"], ["b", C], ["d", C]]
FORCED = {"required": ARCS, "roots": ["a", "d"], "forbidden": [["d", "b"], ["a", C]]}


@pytest.fixture(scope="module")
def run(any_server):
    dataset = any_server.upload("it's <i>small.csv", DATA)
    ended = any_server.wait_for_run(any_server.start_run(dataset, knowledge=FORCED))
    assert sorted(ended["result"]["arcs"]) == ARCS
    return f"/api/runs/{ended['id']}"


def test_a_run_answers_as_its_network_does(any_server, run):
    client, network = any_server.client, run.replace("/runs/", "/networks/")
    for evidence in ({"a": 0}, {"a": "0", "b": "1"}):
        asked = {"evidence": evidence}
        answer = client.post(f"{run}/query", json=asked).json()
        assert answer == client.post(f"{network}/query", json=asked).json()
    assert 0.5 < answer["marginals"][C]["yes"] < 0.75
    family = client.get(f"{run}/family", params={"variable": C}).json()
    assert family == client.post(f"{network}/family", json={"variable": C}).json()
    assert client.get(f"{run}/export").content == client.get(f"{network}/export").content


def test_a_family_shows_counts_empty_rows_and_what_each_parent_is_worth(any_server, run, referee):
    family = any_server.client.get(f"{run}/family", params={"variable": C}).json()
    parents = [parent["name"] for parent in family["parents"]]
    rows = {
        "".join(row["given"][parents.index(name)] for name in "bd"): (
            row["counts"][family["states"].index("yes")],
            sum(row["counts"]),
        )
        for row in family["rows"]
    }
    assert rows == {"00": (0, 40), "01": (30, 40), "10": (15, 20), "11": (0, 0)}
    header, *lines = (line.split(",") for line in DATA.decode().split())
    table = dict(zip(header, zip(*lines, strict=True), strict=True))
    score = referee.family_score(table, C, ["b", "d"], "bic")
    assert family["share"] == pytest.approx(score / referee.score(table, ARCS, "bic"))
    assert {
        parent["name"]: parent["removal_cost"] for parent in family["parents"]
    } == pytest.approx(
        {
            "b": score - referee.family_score(table, C, ["d"], "bic"),
            "d": score - referee.family_score(table, C, ["b"], "bic"),
        }
    )
    asked = {"variable": C, "seen_only": True, "offset": 1}
    assert (
        any_server.client.get(f"{run}/family", params=asked).json()["rows"] == family["rows"][1:3]
    )


def test_the_export_answers_as_the_query_does(any_server, run, tmp_path):
    (tmp_path / "small.bif").write_bytes(any_server.client.get(f"{run}/export?format=bif").content)
    model = pyagrum.loadBN(str(tmp_path / "small.bif"))
    posterior = pyagrum.getPosterior(model, evs={"lt_b_gt_c_lt_b_gt": "yes"}, target="a")
    answer = any_server.client.post(f"{run}/query", json={"evidence": {C: "yes"}}).json()
    assert answer["marginals"]["a"]["1"] == pytest.approx(posterior[{"a": "1"}], abs=1e-6)


def test_every_listed_format_downloads(any_server, run):
    listed = any_server.client.get("/api/formats").json()["items"]
    assert [entry["name"] for entry in listed] == list(FORMATS)
    for entry in listed:
        response = any_server.client.get(f"{run}/export", params={"format": entry["name"]})
        assert response.headers["content-disposition"].endswith(f"small{entry['suffix']}")
    refused = any_server.client.get(f"{run}/export?format=pdf")
    assert (refused.status_code, "xdsl" in refused.json()["detail"]) == (422, True)


def test_hidden_causes_reach_the_route_the_exports_and_the_report(any_server, run):
    client = any_server.client
    network = f"/api/networks/{client.get(run).json()['network_id']}"
    assert sorted(client.post(f"{network}/pag").json()["pag"]) == [[a, "-->", b] for a, b in ARCS]
    edited = client.post(f"{network}/pag", json={"arcs": ARCS[:1]}).json()
    assert edited["pag"] == [["a", "-->", "b"]]
    assert "1. a --> b" in client.post(f"{network}/pag/export", json={}).text
    assert "If hidden causes" not in client.get(f"{network}/report").text
    report = client.get(f"{network}/report?hidden_causes=true").text
    assert f"<td>d</td><td>causes</td><td>{html.escape(C)}</td>" in report


def wait_for_bootstrap(server, run, status):
    def arrived():
        confidence = server.client.get(f"{run}/confidence").json()
        return confidence if confidence["progress"]["status"] == status else None

    return wait_until(arrived, f"the bootstrap to be {status}")


def test_a_bootstrap_repeats_and_obeys_the_runs_knowledge(any_server, run):
    client = any_server.client
    assert client.get(f"{run}/confidence").json() is None
    assert client.get(f"{run}/export?threshold=0.5").status_code == 409
    found = []
    for _ in range(2):
        assert client.post(f"{run}/confidence", json={"resamples": 5}).status_code == 201
        found.append(wait_for_bootstrap(any_server, run, "finished"))
    assert found[0] == found[1]
    assert [(edge["strength"], edge["direction"]) for edge in found[0]["edges"]] == [
        *((1, 1), (1, 1), (1, 0.5))
    ]
    assert sorted(client.get(f"{run}/confidence/network").json()["arcs"]) == ARCS


@pytest.fixture(scope="module")
def asia(server):
    asked = {"example": "asia", "rows": 500, "seed": 3}
    return server.client.post("/api/datasets/example", json=asked).json()["id"]


@pytest.mark.thorough
def test_the_averaged_network_is_compared_and_exported(server, asia, referee):
    ended = server.wait_for_run(server.start_run(asia, seed=1))
    run = f"/api/runs/{ended['id']}"
    server.client.post(f"{run}/confidence", json={"resamples": 20})
    edges = wait_for_bootstrap(server, run, "finished")["edges"]
    strengths = {frozenset((edge["parent"], edge["child"])): edge["strength"] for edge in edges}
    assert strengths[frozenset(("bronc", "dysp"))] > 0.9
    assert min(strengths.values()) < 0.3
    for threshold in (0.2, 0.9):
        asked = {"threshold": threshold}
        averaged = server.client.get(f"{run}/confidence/network", params=asked).json()
        arcs = [tuple(arc) for arc in averaged["arcs"]]
        assert set(map(frozenset, arcs + averaged["dropped"])) == {
            edge for edge, strength in strengths.items() if strength >= threshold
        }
        truth = [tuple(arc) for arc in ended["reference"]["arcs"]]
        assert averaged["comparison"].items() >= referee.compare(arcs, truth).items()
        exported = server.client.get(f"{run}/export", params={"format": "net", **asked})
        assert set(read_network(exported.content, "averaged.net").arcs) == set(arcs)
    report = server.client.get(f"{run}/report").text
    assert "repeated on 20 resamples" in report
    assert f"{ended['result']['comparison']['correct']} correct" in report


def test_a_bootstrap_stops_and_continues(server, asia):
    run = f"/api/runs/{server.wait_for_run(server.start_run(asia))['id']}"
    endless = server.start_run(asia, algorithm="k2ga", options={"restarts": 1_000_000})
    server.wait_for_run(endless, ("running",))
    assert server.client.post(f"/api/runs/{endless}/confidence").status_code == 409
    assert server.client.post(f"{run}/confidence", json={"resamples": 3}).status_code == 201
    assert server.client.post(f"{run}/confidence").status_code == 409
    stopped = server.client.post(f"{run}/confidence/stop").json()
    assert (stopped["progress"]["stopped"], stopped["edges"]) == (3, [])
    server.client.post(f"/api/runs/{endless}/stop")
    server.client.post(f"{run}/confidence/continue")
    assert wait_for_bootstrap(server, run, "finished")["progress"]["finished"] == 3


def follow(report, folder):
    """Do as the report says."""
    script = html.unescape(re.search("<pre>(.*)</pre>", report, re.DOTALL)[1])
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = {**os.environ, "PATH": path}
    done = subprocess.run(["sh", "-ec", script], cwd=folder, env=environment, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    return json.loads(done.stdout)


def essence(result):
    return [result[key] for key in ("arcs", "score", "ordering", "states", "fit")]


@pytest.mark.thorough
def test_a_reports_commands_repeat_a_run_cut_by_the_clock(server, tmp_path):
    dataset = server.client.post("/api/datasets/example", json={"example": "child"}).json()["id"]
    settings = {"algorithm": "k2ga", "time_limit": 0.1, "options": {"restarts": 1_000_000}}
    ended = server.wait_for_run(server.start_run(dataset, metric="bdeu", ess=2.5, **settings))
    assert ended["result"]["stop_reason"] == "time"
    report = server.client.get(f"/api/runs/{ended['id']}/report").text
    assert essence(follow(report, tmp_path)) == essence(ended["result"])


def test_a_report_keeps_names_as_text_and_repeats_preparation_and_knowledge(server, tmp_path):
    name, data = "it's <i>small.csv", DATA.replace(b"a,", b'"a, $x",', 1)
    (tmp_path / name).write_bytes(data)
    dataset = server.upload(name, data)
    preparation = {"held_out": 0.2, "columns": {"d": {"include": False}}}
    server.client.post(f"/api/datasets/{dataset}/preparations", json=preparation)
    settings = {"options": {"ordering": [C, "b", "a, $x"]}, "knowledge": {"leaves": [C]}}
    ended = server.wait_for_run(server.start_run(dataset, algorithm="k2", **settings))
    report = server.client.get(f"/api/runs/{ended['id']}/report").text
    assert not re.search(r"<b>|<i>|<script|\b(src|href)=|https?:", report)
    for fact in (ended["digest"], hashlib.sha256(data).hexdigest(), *ended["result"]["notes"]):
        assert fact in html.unescape(report)
    assert essence(follow(report, tmp_path)) == essence(ended["result"])
