"""What a command loads, and what a first run waits for."""

import shutil
import subprocess
import sys

import pytest
from filelock import FileLock

from antecede.kernels.machine_code import CACHE_FOLDER
from antecede.search import load_kernels
from tests.deployments import Server, wait_until
from tests.runs import chain_csv

HEAVY = {"fastapi", "jinja2", "lark", "matplotlib", "networkx", "sqlalchemy"}
HEAVY |= {"scipy.linalg", "scipy.special"}


@pytest.fixture(scope="module", autouse=True)
def _compiled():
    load_kernels()


def test_learn_loads_no_library_that_it_does_not_use(tmp_path):
    (tmp_path / "chain.csv").write_bytes(chain_csv())
    command = [sys.executable, "-X", "importtime", "-m", "antecede", "learn", "chain.csv"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    loaded = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "numba" in loaded
    assert not loaded & HEAVY


@pytest.mark.thorough
def test_a_run_does_not_wait_for_the_kernels_of_other_searches(tmp_path, monkeypatch):
    cache = tmp_path / "kernels"
    shutil.copytree(CACHE_FOLDER, cache, ignore=shutil.ignore_patterns("complete-*", "draft-*"))
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    with FileLock(cache / "compiling.lock") as compiling, Server(tmp_path / "server") as server:
        run = server.wait_for_run(server.start_run(server.upload("chain.csv", chain_csv())))
        health = server.client.get("/api/health").json()
        assert (run["status"], health["compiling"], health["starting"]) == ("finished", True, False)

        compiling.release()
        wait_until(lambda: not server.client.get("/api/health").json()["compiling"], "the rest")
        assert list(cache.glob("complete-*"))


COUNT_KERNELS = """
import gc
from antecede.kernels.linking import Kernel
from antecede.search import load_kernels
from antecede.server.services.prepared import warm_up

for step in (load_kernels, warm_up):
    step()
    print(sum(len(each.overloads) for each in gc.get_objects() if type(each) is Kernel))
"""


def test_a_server_starts_on_kernels_that_were_compiled_ahead():
    """Or else the API and each of its children would compile the rest, all at once."""
    ahead, started = map(
        int, subprocess.check_output([sys.executable, "-c", COUNT_KERNELS]).split()
    )
    assert started == ahead > 0
