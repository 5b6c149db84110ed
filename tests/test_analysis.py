import json
import re
from pathlib import Path

import pytest

import antecede

DOCS = Path(__file__).resolve().parents[1] / "docs"
CELLS = [
    "".join(cell["source"])
    for cell in json.loads((DOCS / "analysis.ipynb").read_text())["cells"]
    if cell["cell_type"] == "code"
]


def test_the_notebook_has_the_code_of_the_page():
    assert re.findall(r"```python\n(.*?)\n```", (DOCS / "analysis.md").read_text(), re.S) == CELLS


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_the_notebook_runs_and_finds_what_its_text_says(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    made = {}
    for cell in CELLS:
        exec(cell, made)
    answer, checked = made["answer"], made["checked"]
    means = [each["progression"]["mean"] for each in (answer.effect.observed, answer)]
    assert means == pytest.approx([190, 175], abs=5)
    assert (checked.r2, checked.baseline.r2) == pytest.approx((0.5, 0.5), abs=0.03)
    drivers = made["network"].drivers("progression")
    shares = dict(zip(drivers["variable"], drivers["setting"] / drivers["observing"], strict=True))
    assert (next(iter(shares)), shares["glucose"]) == ("BMI", pytest.approx(0.1, abs=0.03))
    assert all(text in Path("diabetes.svg").read_text() for text in ("blood pressure", "100%"))
    assert antecede.load("diabetes.antecede").arcs == made["network"].arcs
