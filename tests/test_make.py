"""How `make` chooses a Python. Each one here is a script that notes what it is asked."""

import shutil
import subprocess
from pathlib import Path

import pytest

from tests.programs import find_program


@pytest.fixture
def make(tmp_path):
    shutil.copy(Path(__file__).parents[1] / "Makefile", tmp_path)
    for name in ("pyproject.toml", "constraints.txt"):
        (tmp_path / name).touch()

    def run(**new_enough):
        for name, fits in new_enough.items():
            script = tmp_path / name
            script.parent.mkdir(parents=True, exist_ok=True)
            script.write_text(f'#!/bin/sh\n[ "$1" = -c ] && exit {int(not fits)}\necho "ran $0 $*"')
            script.chmod(0o755)
        command = [find_program("make"), ".venv/installed"]
        environment = {"PATH": str(tmp_path)}
        return subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True
        )

    return run


def test_an_old_python_is_refused_before_anything_is_made(make):
    refused = make(python3=False)
    assert "needs Python 3.11 or later" in refused.stderr
    assert "ran " not in refused.stdout


def test_a_newer_one_is_found_and_replaces_what_an_old_one_left(make, tmp_path):
    old = dict.fromkeys(["python3", ".venv/bin/python", ".venv/bin/pip"], False)
    made = make(**old, **{"python3.12": True})
    assert f"ran {tmp_path}/python3.12 -m venv --clear .venv" in made.stdout
