"""A data folder on a small file system of its own, which only root can mount."""

import os
import shutil
import subprocess
from contextlib import suppress

import pytest

from tests.deployments import Server, wait_until
from tests.runs import chain_csv


@pytest.fixture
def small_server(tmp_path):
    server = Server(tmp_path, worker_timeout=2)
    server.data_dir.mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=70m", "x", server.data_dir]).returncode:
        pytest.skip("No file system can be mounted here")
    try:
        with server:
            yield server
    finally:
        wait_until(lambda: not subprocess.run(["umount", server.data_dir]).returncode, "umount")


def fill(folder, leaving=0):
    with suppress(OSError), (folder / "another program's").open("ab", buffering=0) as file:
        while shutil.disk_usage(folder).free > leaving:
            file.write(bytes(65_536))


def test_on_a_full_disk_health_says_so_and_deleting_gives_space_back(small_server):
    server, client = small_server, small_server.client
    notes = b"".join(
        b"%d,%d,%s\n" % (n % 2, n % 3, os.urandom(500).hex().encode()) for n in range(20_000)
    )
    table = b"a,b,c\n" + notes
    small, large = server.upload("a.csv", chain_csv()), server.upload("b.csv", table)
    # It fits the log, but then not the database.
    fill(server.data_dir, leaving=3_000_000)
    assert client.post("/api/datasets", files={"file": ("c.csv", table)}).status_code == 507
    database = server.data_dir / "antecede.db"
    run = server.wait_for_run(server.start_run(small))["id"]

    def full():
        fill(server.data_dir)
        return (health := client.get("/api/health")).json()["disk_full"] and health

    health = wait_until(full, "the log's space to be taken too")
    assert client.post("/api/datasets", files={"file": ("c.csv", chain_csv())}).status_code == 507
    assert health.status_code == 503
    assert health.json() | {"database": True, "disk_full": True, "workers": 1} == health.json()

    assert client.delete(f"/api/runs/{run}").status_code == 204
    fill(server.data_dir)
    assert database.stat().st_size > 10_000_000
    assert client.delete(f"/api/datasets/{large}").status_code == 204
    assert database.stat().st_size < 5_000_000
    assert client.get("/api/health").json()["disk_full"] is False
    again = server.wait_for_run(server.start_run(server.upload("d.csv", chain_csv())))
    assert again["status"] == "finished"
