"""Freezes this version's databases and API, which every later version must still serve.

Run `python -m tests.released.freeze` at a release. The backups are made as the docs describe.
"""

import gzip
import json
import sqlite3
import subprocess
import tempfile
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

from tests.deployments import Backing, Server, wait_until
from tests.runs import chain_csv

RELEASES = sorted(Path(__file__).parent.glob("[0-9]*"))


def read_packed(path):
    return gzip.decompress(path.read_bytes())


def write_packed(path, content):
    path.write_bytes(gzip.compress(content, mtime=0))


def fill(server):
    """Something of every kind. Returns what the API says of it, and the run left in the queue."""

    def send(method, path, **request):
        return server.client.request(method, f"/api/{path}", **request).raise_for_status().json()

    def wait_for_group(path):
        wait_until(lambda: send("GET", path)["progress"]["status"] == "finished", path)

    upload = server.upload("chaîne.csv", chain_csv(variables=5, rows=200))
    runs = [server.start_run(upload, algorithm="k2aco", seed=1, name="On the first version")]
    send("POST", f"datasets/{upload}/preparations", json={"held_out": 0.2})
    send("PUT", f"datasets/{upload}/knowledge", json={"roots": ["v0"]})
    send("PUT", f"datasets/{upload}/reference", files={"file": ("r.txt", b"[v0][v1|v0][w|v1]")})
    send("PUT", f"datasets/{upload}/reference/pairing", json={"w": "v2"})
    example = send("POST", "datasets/example", json={"example": "asia", "rows": 500, "seed": 1})[
        "id"
    ]
    runs += [
        server.start_run(upload, seed=1),
        server.start_run(example, algorithm="chainga", seed=1),
    ]
    for run in runs:
        server.wait_for_run(run)
    send("POST", f"runs/{runs[1]}/confidence", json={"resamples": 3})
    wait_for_group(f"runs/{runs[1]}/confidence")
    arms = [{"algorithm": "k2ga", "options": {"crossover": ["cx", "ox2"]}}]
    design = {"dataset_id": example, "arms": arms, "repeats": 2, "seed": 1, "max_evaluations": 100}
    experiment = send("POST", "experiments", json=design)["id"]
    wait_for_group(f"experiments/{experiment}")

    for worker in server.worker_processes():
        worker.terminate()
    wait_until(lambda: send("GET", "health")["workers"] == 0, "the workers to leave")
    runs.append(server.start_run(upload))
    send("POST", f"runs/{runs[-1]}/stop")
    queued = server.start_run(example, algorithm="tabu", seed=1)

    paths = ["datasets", f"datasets/{upload}", f"datasets/{example}", "runs", "experiments"]
    paths += [f"runs/{run}" for run in runs] + [f"runs/{runs[1]}/confidence"]
    paths += [f"experiments/{experiment}", f"experiments/{experiment}/curves?cell=0"]
    paths += [f"runs?experiment_id={experiment}"]
    return {"answers": {path: send("GET", path) for path in paths}, "queued": queued}


def freeze(folder, scratch):
    with Server(scratch / "machine", workers=0) as server:
        server.add_worker()
        write_packed(folder / "sqlite.json.gz", json.dumps(fill(server)).encode())
        write_packed(folder / "openapi.json.gz", server.client.get("/api/openapi.json").content)
        with (
            closing(sqlite3.connect(server.data_dir / "antecede.db")) as live,
            closing(sqlite3.connect(scratch / "backup.db")) as backup,
        ):
            live.backup(backup)
    write_packed(folder / "sqlite.db.gz", (scratch / "backup.db").read_bytes())

    with closing(Backing()) as backing, Server(scratch / "team", backing) as server:
        write_packed(folder / "postgresql.json.gz", json.dumps(fill(server)).encode())
        dumping = [backing.programs / "pg_dump", "--no-owner", server.database_url]
        lines = subprocess.check_output(dumping).splitlines(keepends=True)
    # Older versions of psql do not know these two commands.
    kept = (line for line in lines if not line.startswith((b"\\restrict", b"\\unrestrict")))
    write_packed(folder / "postgresql.sql.gz", b"".join(kept))


if __name__ == "__main__":
    release = Path(__file__).parent / version("antecede")
    release.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as temporary:
        freeze(release, Path(temporary))
