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
@pytest.mark.thorough
def test_the_notebook_runs_and_finds_what_its_text_says(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    made = {}
    for cell in CELLS:
        exec(cell, made)
    wide, effect = made["open_effect"], made["effect"]
    assert (wide.low, wide.high) == pytest.approx((16, 58), abs=2)
    assert effect.sentence in (DOCS / "analysis.md").read_text().replace("\n> ", " ")
    assert [each.estimate for each in made["by_sex"]] == pytest.approx([44, 60], abs=1)
    assert effect.robustness == pytest.approx(0.45, abs=0.005)
    assert all(text in Path("diabetes.svg").read_text() for text in ("blood pressure", "100%"))
    assert antecede.load("diabetes.antecede").arcs == made["network"].arcs
