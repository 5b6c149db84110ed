import json
import math
from collections import Counter

import pandas as pd
import polars as pl
import pytest

import antecede
from antecede.io.networks import read_network
from tests.io.tables.survey import BINNED, CLEAN, cells_of, read
from tests.shared import shared_file


@pytest.fixture
def survey(tmp_path):
    path = tmp_path / "survey.csv"
    path.write_text(CLEAN, encoding="utf-8")
    return path


def links(result):
    return {frozenset(arc) for arc in result.arcs}


def test_a_path_and_both_frames_give_one_result(survey):
    sources = survey, str(survey), pd.read_csv(survey, keep_default_na=False), pl.read_csv(survey)
    results = [antecede.learn(source, seed=1) for source in sources]
    assert len({result.model_dump_json(exclude={"seconds"}) for result in results}) == 1
    assert isinstance(results[0], antecede.Result)
    assert links(results[0]) == {frozenset(("smoker", name)) for name in ("cough", "peak flow")}


def test_knowledge_preparation_reference_and_output(survey, tmp_path):
    reference = tmp_path / "expert.csv"
    reference.write_text("from,to\nSMOKER,Cough\nage,Cough\n")
    result = antecede.learn(
        survey,
        knowledge={"roots": ["smoker"]},
        preparation={"columns": {"peak flow": {"cuts": [5]}, "town": {"include": False}}},
        reference=reference,
        output=tmp_path / "learned.bif",
    )
    assert sorted(result.arcs) == [("smoker", "cough"), ("smoker", "peak flow")]
    assert result.states["peak flow"] == ["<=5", ">5"]
    assert (result.comparison.correct, result.comparison.shd) == (1, 0)
    assert result.notes[0] == (
        "Not compared, as only in the reference: 'age'. "
        "Not compared, as only in the data: 'peak flow'."
    )
    saved = read_network((tmp_path / "learned.bif").read_bytes(), "learned.bif")
    assert len(saved.arcs) == 2


def test_the_fit_is_that_of_the_held_out_rows(survey):
    result = antecede.learn(survey, preparation=BINNED | {"held_out": 0.2})
    prepared = read(CLEAN, held_out=0.2)
    expected = 0
    for name, states in result.states.items():
        counts = Counter(cells_of(prepared.table, name))
        # Without parents the strongest prior is the likeliest: 30 cases, shared as the rows are.
        prior = {state: 30 * (counts[state] + 1 / len(states)) / 73 for state in states}
        chances = [(counts[c] + prior[c]) / (72 + 30) for c in cells_of(prepared.held_out, name)]
        expected += sum(map(math.log, chances)) / 18
    assert (result.rows, result.fit.held_out_rows) == (72, 18)
    assert result.fit.empty_log_likelihood == pytest.approx(expected)
    assert result.fit.log_likelihood > expected


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"algorithm": "magic"}, "no algorithm 'magic'"),
        ({"metric": "mdl"}, "no metric 'mdl'"),
        ({"algorithm": "k2ga", "options": {"population": 0}}, "'population'"),
        ({"knowledge": {"root": ["town"]}}, "no knowledge key 'root'"),
        ({"knowledge": {"roots": ["Town"]}}, "'Town', which is not a variable.* mean 'town'"),
        ({"preparation": {"encoding": "rot13"}}, "no encoding named 'rot13'"),
        ({"preparation": "absent.json"}, "no file 'absent.json'"),
        ({"reference": "asiaa"}, "built-in networks are asia"),
        ({"reference": "alarm"}, "none of the data's variables"),
        ({"output": "network.docx"}, "tells no network format"),
        ({"output": "absent/network.bif"}, "no folder 'absent'"),
    ],
)
def test_bad_input_is_named(survey, arguments, message):
    with pytest.raises(antecede.InputError, match=message):
        antecede.learn(survey, **arguments)


def test_knowledge_fits_a_name_whose_accent_is_a_character_of_its_own(tmp_path):
    name = "cafe\N{COMBINING ACUTE ACCENT}"
    frame = pl.DataFrame({name: ["x", "y"] * 50, "b": ["x", "y"] * 50})
    (tmp_path / "whitelist.csv").write_text(f"from,to\nb,{name}\n", encoding="utf-8")
    assert antecede.learn(frame, knowledge=tmp_path / "whitelist.csv").arcs == [("b", "café")]


def test_other_data_and_broken_json_are_named(survey, tmp_path):
    with pytest.raises(antecede.InputError, match="DataFrame, not list"):
        antecede.learn([[1, 2]])
    with pytest.raises(antecede.InputError, match="Is a directory"):
        antecede.learn(tmp_path)
    knowledge = tmp_path / "knowledge.json"
    knowledge.write_text('{"roots":\n["town",]}')
    with pytest.raises(antecede.InputError, match="not JSON from line 2"):
        antecede.learn(survey, knowledge=knowledge)
    knowledge.write_text(json.dumps({"roots": ["cough"]}), encoding="utf-16")
    assert all(child != "cough" for _, child in antecede.learn(survey, knowledge=knowledge).arcs)


@pytest.mark.parametrize(
    ("name", "left_out", "known"),
    [
        ("titanic.csv", {"PassengerId", "Name", "Ticket", "Cabin"}, ["Sex", "Survived"]),
        pytest.param("adult.tsv.gz", set(), ["Income", "cap-gain"], marks=pytest.mark.thorough),
        pytest.param(
            "hepatitis.csv", set(), ["LIVER_BIG", "LIVER_FIRM"], marks=pytest.mark.thorough
        ),
        pytest.param("mushroom.csv", set(), ["odor", "class"], marks=pytest.mark.thorough),
        pytest.param("sachs_continuous.tsv", set(), ["raf", "mek"], marks=pytest.mark.thorough),
        pytest.param(
            "vote.csv", set(), ["physician-fee-freeze", "Class"], marks=pytest.mark.thorough
        ),
        ("zoo.csv", {"animal"}, ["milk", "eggs"]),
    ],
)
def test_real_tables_need_no_settings(name, left_out, known):
    result = antecede.learn(shared_file(f"data/real/{name}"), seed=1)
    assert left_out == {
        name for note in result.notes if note.code == "left_out" for name in note.variables
    }
    assert frozenset(known) in links(result)
