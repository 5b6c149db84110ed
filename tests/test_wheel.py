"""An install from git, made and used without Node, has the pages and the migrations."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import httpx
import pytest

from antecede.io.networks import EXAMPLES
from tests.shared import missing

ROOT = Path(__file__).resolve().parents[1]


@pytest.fixture
def without_node(tmp_path):
    """An environment whose PATH has only what pip and npm's scripts need."""
    tools = tmp_path / "tools"
    tools.mkdir()
    for name in ("git", "sh", "uname"):
        (tools / name).symlink_to(shutil.which(name))
    return {**os.environ, "PATH": str(tools), "npm_config_prefer_offline": "true"}


def first_answer(url, server):
    deadline = time.monotonic() + 120
    while server.poll() is None and time.monotonic() < deadline:
        try:
            return httpx.get(url, trust_env=False)
        except httpx.TransportError:
            time.sleep(0.2)
    pytest.fail("The installed server did not start.")


def test_an_install_from_git_serves_pages_on_a_migrated_database(tmp_path, without_node):
    if not (ROOT / ".git").exists():
        missing("The git repository")
    target = tmp_path / "installed"
    install = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-compile"]
    install += ["--no-build-isolation", "--check-build-dependencies"]
    subprocess.run(
        [*install, "--target", target, f"git+{ROOT.as_uri()}"], env=without_node, check=True
    )
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    installed = {"cwd": tmp_path, "env": {**without_node, "PYTHONPATH": str(target)}}
    where = [sys.executable, "-c", "import antecede; print(antecede.__file__)"]
    assert subprocess.check_output(where, text=True, **installed).startswith(str(target))

    serve = [target / "bin/antecede", "serve", "--port", str(port), "--workers", "0"]
    with subprocess.Popen([*serve, "--data-dir", "data", "--no-browser"], **installed) as server:
        try:
            url = f"http://127.0.0.1:{port}"
            index = first_answer(f"{url}/runs", server).text
            with httpx.Client(base_url=url, trust_env=False, timeout=60) as client:
                script = client.get(re.search(r'src="(/assets/[^"]+\.js)"', index)[1])
                assert "javascript" in script.headers["content-type"]
                assert client.get("/api/runs").json() == {"items": [], "total": 0}
                offered = client.get("/api/examples").json()["items"]
                assert sorted(each["name"] for each in offered) == sorted([*EXAMPLES, "shop"])
        finally:
            server.terminate()
