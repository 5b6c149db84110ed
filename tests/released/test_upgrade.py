"""Each release's databases are restored from their backups, and opened whole."""

import json
import subprocess

import pytest

import antecede
from tests.deployments import Server
from tests.released.filling import PATIENT
from tests.released.freeze import RELEASES, read_packed
from tests.runs import all_events, assert_one_unbroken_plot


def assert_includes(now, then, where):
    """A later version may add fields, and change none."""
    if isinstance(then, dict):
        for key, value in then.items():
            assert key in now, f"{where}.{key} is gone"
            assert_includes(now[key], value, f"{where}.{key}")
    elif isinstance(then, list):
        assert len(now) == len(then), where
        for place, pair in enumerate(zip(now, then, strict=True)):
            assert_includes(*pair, f"{where}[{place}]")
    else:
        assert now == (pytest.approx(then) if isinstance(then, float) else then), where


def allow_for_mended_faults(answers):
    """Of the first two releases."""
    # The list of 0.1.0 missed a reference that came after the run, which the run's page showed.
    for listed in answers["runs"]["items"]:
        listed["comparison"] = answers.get(f"runs/{listed['id']}", listed)["comparison"]
    for then in answers.values():
        # No score is stored for an edit, and each version draws the gaps of its table anew.
        if then.get("origin") == "edit":
            then["score"] = pytest.approx(then["score"], rel=0.01)
        if "measures" in then:
            del then["measures"]  # What is on offer, and in which order, is no result.
            # 0.2.0 divided every table's errors by those on the first table.
            for cell in then["cells"]:
                if cell["source"]:
                    del cell["figures"]["normalised_errors"]


@pytest.mark.parametrize(
    ("release", "database"),
    [
        *((release, "sqlite") for release in RELEASES),
        (RELEASES[0], "postgresql"),  # It goes through every migration.
        *(pytest.param(one, "postgresql", marks=pytest.mark.thorough) for one in RELEASES[1:]),
    ],
    ids=lambda value: getattr(value, "name", value),
)
def test_a_frozen_database_opens_whole(request, tmp_path, release, database):
    backing = request.getfixturevalue("backing") if database == "postgresql" else None
    server = Server(tmp_path, backing, workers=0)
    if backing:
        restoring = [backing.programs / "psql", "-q", "-vON_ERROR_STOP=1", server.database_url]
        subprocess.run(restoring, input=read_packed(release / "postgresql.sql.gz"), check=True)
    else:
        server.data_dir.mkdir()
        (server.data_dir / "antecede.db").write_bytes(read_packed(release / "sqlite.db.gz"))
    frozen = json.loads(read_packed(release / f"{database}.json.gz"))
    if release in RELEASES[:2]:
        allow_for_mended_faults(frozen["answers"])

    with server:
        for path, then in frozen["answers"].items():
            shown = f"?measure={then['measure']['name']}" if "measure" in then else ""
            assert_includes(server.client.get(f"/api/{path}{shown}").json(), then, path)
        server.add_worker()
        runs = frozen["answers"]["runs"]["items"]
        finished = [run["id"] for run in runs if run["status"] == "finished"]
        assert len(finished) >= 3
        for run_id in finished:
            assert_one_unbroken_plot(all_events(server, run_id))
            for view in ("export?format=bif", "report"):
                assert server.client.get(f"/api/runs/{run_id}/{view}").status_code == 200
        networks = server.client.get("/api/networks").json()["items"]
        listed = [each["run_id"] for each in networks if each["origin"] == "run"]
        assert [run_id for run_id in listed if run_id != frozen["queued"]] == finished
        for network in networks:
            assert server.client.post(f"/api/networks/{network['id']}/query", json={}).is_success
        for dataset in frozen["answers"]["datasets"]["items"]:
            url = f"/api/datasets/{dataset['id']}/preparations"
            assert server.client.post(url, json={"held_out": 0.1}).status_code == 201
        assert server.wait_for_run(frozen["queued"])["status"] == "finished"


@pytest.mark.parametrize("release", RELEASES[1:], ids=lambda folder: folder.name)
def test_a_frozen_network_file_answers_as_it_did(tmp_path, release):
    path = tmp_path / "mixed.antecede"
    path.write_bytes(read_packed(release / "mixed.antecede.gz"))
    then = json.loads(read_packed(release / "sqlite.json.gz"))["risk"]
    assert antecede.load(path).query(PATIENT)["ill"] == pytest.approx(then)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("release", RELEASES[2:], ids=lambda folder: folder.name)
def test_a_frozen_network_with_groups_and_time_answers_as_it_did(tmp_path, release):
    """Its answers are sampled, so another version may differ a little."""
    path = tmp_path / "visits.antecede"
    path.write_bytes(read_packed(release / "visits.antecede.gz"))
    answer = antecede.load(path).query({})
    for name, then in json.loads(read_packed(release / "sqlite.json.gz"))["course"].items():
        assert answer[name] == pytest.approx(then, rel=0.05, abs=0.02), name
