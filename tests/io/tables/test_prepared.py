"""What holds for every table."""

import csv
import gzip
import io
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from antecede.data.table import Table
from antecede.errors import InputError
from antecede.io.tables import Preparation, Profile, pack, parsing, prepare, unpack, write_csv
from tests.io.tables.survey import BINNED, CLEAN, HEADER, ROWS, as_csv, cells_of, read
from tests.shared import shared_file

WORDS = st.text('abÖ中,;"|=+-<>1. ', min_size=1, max_size=5).map(str.strip).filter(bool)
CELLS = st.sampled_from(["", "NA", "a", "A", "1", "1,5", "-0", "1e308", "5e-324", "1.000", "\n"])
CHOICES = st.fixed_dictionaries(
    {},
    optional={
        "kind": st.sampled_from(["number", "category"]),
        "include": st.booleans(),
        "binning": st.just("width"),
        "bins": st.sampled_from([2, 254]),
        "gaps": st.sampled_from(["drop", "fill"]),
        "decimal": st.just(","),
        "max_states": st.just(2),
    },
)


def assert_sound(prepared):
    for table in filter(None, (prepared.table, prepared.held_out)):
        assert len(set(table.variables)) == len(table.variables) > 0
        for states, codes in zip(table.states, table.codes, strict=True):
            assert len(set(states)) == len(states)
            assert set(codes.tolist()) == set(range(len(states)))
    assert Profile.model_validate_json(prepared.profile.model_dump_json()) == prepared.profile


@given(st.lists(st.lists(WORDS, min_size=3, max_size=3), min_size=1), st.sampled_from(",;\t"))
def test_cells_agree_with_the_csv_module(rows, separator):
    text = as_csv([["x", "y", "z"], *rows], delimiter=separator)
    table = read(text, verbatim=True, separator=separator, header_row=1, encoding="utf-8").table
    assert [
        list(row) for row in zip(*(cells_of(table, name) for name in "xyz"), strict=True)
    ] == rows
    assert unpack(pack(table)).digest == table.digest
    again = read(write_csv(table), verbatim=True, separator=",", header_row=1, encoding="utf-8")
    assert again.table.digest == table.digest


@given(
    st.lists(st.tuples(CELLS | st.floats().map(repr), CELLS), max_size=20),
    CHOICES,
    st.sampled_from([0, 0.5]),
)
def test_any_choices_give_a_sound_table_or_a_message(rows, choices, held_out):
    with suppress(InputError):
        assert_sound(read(as_csv([["x", "y"], *rows]), columns={"x": choices}, held_out=held_out))


@given(st.integers(0, 400), st.integers(0, 2000), st.binary(max_size=6) | WORDS.map(str.encode))
def test_any_damage_gives_a_sound_table_or_a_message(start, length, junk):
    data = CLEAN.encode()
    with suppress(InputError):
        assert_sound(read(data[:start] + junk + data[start + length :]))


def test_every_remedy_changes_the_table():
    rows = [[f"P{n}", *row, "A", ["?", "u", ""][n % 3]] for n, row in enumerate(ROWS)]
    rows[0][2] = rows[0][2].upper()
    header = ["patient", *HEADER, "town", "mark"]
    text = as_csv([["Survey"] + [""] * 6, header, *rows, ["Total", "", "", "", "9", "", ""]])
    first = read(text, held_out=0.1)
    assert len(first.notes) == 10
    for note in first.profile.notes:
        assert note.remedies, note.text
        for remedy in note.remedies:
            change = {"columns": {note.column: remedy.change}} if note.column else remedy.change
            changed = read(text, **{"held_out": 0.1, **change})
            digests = [(p.table.digest, p.held_out and p.held_out.digest) for p in (first, changed)]
            assert digests[0] != digests[1], remedy.label


def test_progress_rises_to_one(monkeypatch):
    monkeypatch.setattr(parsing, "BATCH_CHARACTERS", 10_000)
    shares = []
    prepare(("a,b\n" + "yes,no\n" * 10_000).encode(), "long.csv", progress=shares.append)
    assert shares == sorted(shares)
    assert (0 < shares[0] < 0.5, shares[-1]) == (True, 1)


def test_written_names_stay_text_in_a_spreadsheet():
    table = Table(("=1+1", "n"), (("@cmd", "-ve"), ("-1", "+")), np.uint8([[0, 1], [0, 1]]))
    assert write_csv(table) == b"'=1+1,n\n'@cmd,-1\n'-ve,+\n"


def messy(name):
    return prepare(shared_file(f"data/messy/{name}").read_bytes(), name, Preparation(**BINNED))


@pytest.mark.parametrize(
    ("name", "note"),
    [
        ("excel-german.csv", "Windows-1252"),
        ("excel-unicode.txt", "Cut 'lung volume'"),
        ("title-and-blank-rows.csv", "Row 3 is the header"),
        ("row-index.csv", "Left out 'column 1'"),
        ("id-column.csv", "Left out 'patient': every row has its own value."),
        ("trailing-comma.csv", "Cut 'lung volume'"),
        ("case-and-spaces.csv", "merged 'NO' and 'YES' into 'no' and 'yes'"),
    ],
)
def test_messy_files_equal_the_clean_one(name, note):
    assert messy(name).table.digest == messy("clean.csv").table.digest
    assert note in " ".join(messy(name).notes)


def test_the_other_messy_files():
    assert messy("clean.csv").table.states[2] == ("None", "Mild", "Severe")
    assert messy("constant-column.csv").table.states[4] == ("A",)
    gaps = messy("gaps.csv").table
    assert (gaps.rows, [len(states) for states in gaps.states]) == (240, [3, 3, 3, 4])
    assert messy("genotypes.csv").table.states[0] == ("AA", "Aa", "aa")
    assert messy("odd-names.csv").table.variables == ("R&D <b>spend</b>", "=1+1", "A B", "A_B")
    assert messy("duplicate-names.csv").table.variables[1:3] == ("smoker", "smoker (2)")
    with pytest.raises(InputError, match="line 58 has 5 cells, and the header 4"):
        messy("extra-cell.csv")
    with pytest.raises(InputError, match="no rows"):
        messy("header-only.csv")


@pytest.mark.parametrize("name", ["child-5000", "hailfinder-5000"])
def test_a_clean_benchmark_table_is_left_as_it_is(name):
    data = shared_file(f"data/benchmarks/{name}.csv.gz").read_bytes()
    columns = zip(*csv.reader(io.StringIO(gzip.decompress(data).decode())), strict=True)
    table = prepare(data, name).table
    assert {name: cells_of(table, name) for name in table.variables} == {
        column[0]: list(column[1:]) for column in columns
    }
