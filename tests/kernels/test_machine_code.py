import os
import subprocess
import sys

import pytest

KERNEL = """
from antecede.kernels.compiler import kernel
from callee import shifted

@kernel
def twice(x):
    return 2 * shifted(x)

print(twice(1), sum(twice.stats.cache_hits.values()))
"""
CALLEE = """
from antecede.kernels.compiler import kernel
import constants
from constants import SHIFT

@kernel
def shifted(x):
    return constants.FACTOR * x + SHIFT
"""


@pytest.fixture
def answer_and_hits(tmp_path):
    (tmp_path / "main.py").write_text(KERNEL)
    (tmp_path / "callee.py").write_text(CALLEE)

    def run(shift=1, factor=1, **more):
        (tmp_path / "constants.py").write_text(f"SHIFT = {shift}\nFACTOR = {factor}")
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)} | more
        command = [sys.executable, "-B", tmp_path / "main.py"]
        return subprocess.check_output(command, env=environment, text=True).split()

    return run


def test_machine_code_is_kept_until_anything_that_it_rests_on_changes(answer_and_hits):
    assert answer_and_hits() == ["4", "0"]
    assert answer_and_hits(shift="1  # a remark") == ["4", "1"]
    assert answer_and_hits(shift=2) == ["6", "0"]
    assert answer_and_hits(factor=3) == ["8", "0"]
    for name, value in {"CPU_NAME": "generic", "OPT": "0", "BOUNDSCHECK": "1"}.items():
        assert answer_and_hits(**{f"NUMBA_{name}": value}) == ["4", "0"]


@pytest.mark.thorough
def test_a_damaged_file_is_compiled_again_and_replaced(answer_and_hits, tmp_path):
    answer_and_hits()
    (file,) = (tmp_path / "kernels").iterdir()
    whole = file.read_bytes()
    for damaged in b"", whole[:-100], whole[:500] + bytes(500) + whole[1000:]:
        file.write_bytes(damaged)
        assert answer_and_hits() == ["4", "0"]
    assert answer_and_hits() == ["4", "1"]
