"""An encoder is fitted once, and applied to any rows."""

import json
import zlib

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from antecede.data.encoder import Encoder
from antecede.data.numerals import read_number
from antecede.data.table import GAP
from antecede.data.vocabulary import Vocabulary
from antecede.errors import InputError
from antecede.io.tables import Preparation, apply_encoder, folds, pack, parsing, unpack
from antecede.io.tables.delimited import Delimited
from antecede.io.tables.layout import find_layout
from tests.io.tables.survey import CLEAN, HEADER, ROWS, as_csv, cells_of, read, read_column

MIXED = as_csv(
    [["mood", "dose", "weight", "uses", "tick", "flow"]]
    + [
        [
            ["low", "LOW", "high", "", "mid", "low", "rare"][n % 7],
            ["1", "1.0", "2", "NA", "-99"][n % 5],
            f"{50 + n % 31} kg" if n % 9 else "refused",
            ["Bus", "Bus; Car", "Car; Tram", "", "Tram", "Bus; Car; Tram"][n % 6],
            ["", "Yes", "yes"][n % 3],
            row[3] if n % 11 else "",
        ]
        for n, row in enumerate(ROWS)
    ]
)
COLUMN_CHOICES = st.fixed_dictionaries(
    {},
    optional={
        "mood": st.sampled_from([{"max_states": 3}, {"labels": {"low": "high", "high": "low"}}]),
        "dose": st.sampled_from([{"gap_markers": ["-99"]}, {"order": ["2"]}, {"kind": "number"}]),
        "flow": st.sampled_from([{"cuts": [0, 5], "labels": {">5": "good"}}, {"gaps": "state"}]),
    },
)


def applied(prepared, source):
    data = source.encode() if isinstance(source, str) else source
    return apply_encoder(prepared.encoder, data, "new.csv")


@given(
    st.sampled_from(["state", "fill", "infer"]),
    st.sampled_from(["keep", "bin"]),
    st.sampled_from(["below", "above"]),
    COLUMN_CHOICES,
)
def test_the_stored_encoder_gives_the_same_table_again(gaps, measurements, side, columns):
    prepared = read(MIXED, gaps=gaps, measurements=measurements, cut_side=side, columns=columns)
    encoder = Encoder.model_validate_json(prepared.encoder.model_dump_json(exclude_defaults=True))
    assert apply_encoder(encoder, MIXED.encode(), "again").table.digest == prepared.table.digest
    assert unpack(pack(prepared.table)).digest == prepared.table.digest


def test_single_values():
    encoder = read(MIXED, columns={"dose": {"labels": {"1": "half"}, "gaps": "infer"}}).encoder
    assert [encoder["mood"].read(v) for v in (" LOW ", "High", "new", None)] == [
        *("low", "high", None, "(missing)")
    ]
    assert [encoder["dose"].read(v) for v in (1, 1.0, "1.00", "half", 2, 3, np.nan)] == [
        *("half", "half", "half", "half", "2", None, None)
    ]
    assert encoder["weight"].cuts == [60, 70]
    assert [encoder["weight"].read(v) for v in (60, "60.5 kg", "1,000", ">70", "60 lb")] == [
        *("<=60", "(60, 70]", ">70", ">70", None)
    ]
    kept = read(MIXED, measurements="keep").encoder["weight"]
    assert [kept.read(v) for v in (148, "72kg", "heavy", "inf")] == [148, 72, None, None]
    with pytest.raises(InputError, match="no variable 'height'"):
        encoder["height"]


@given(st.text("0123456789.,-+ e$%'", max_size=9).map(str.strip), st.sampled_from(".,"))
def test_one_value_is_read_as_in_a_file(text, decimal):
    [in_file] = Vocabulary(pl.Series([text])).values(decimal)
    if not np.isnan(in_file):
        assert read_number(text, decimal) == in_file


def test_new_rows_may_be_in_another_order_absent_gappy_or_unseen():
    prepared = read(CLEAN, measurements="keep")
    new = applied(prepared, "Peak Flow;extra;town\n4,5;1;bath\n;;\nlots;2;Paris\n")
    assert (new.table.variables, new.absent) == (tuple(HEADER), ["smoker", "cough"])
    assert new.table.codes[0].tolist() == [new.table.states[0].index("Bath"), GAP, GAP]
    assert np.array_equal(new.table.numbers["peak flow"], [4.5, np.nan, np.nan], equal_nan=True)
    assert (new.table.codes[1:3] == GAP).all()
    assert "'Paris' (1 row) was never seen" in " ".join(new.notes)
    assert "'lots' (1 row) is no number" in " ".join(new.notes)
    with pytest.raises(InputError, match="none of the network's variables: it has 'u' and 'v'"):
        applied(prepared, "u,v\n1,2\n")


def test_every_new_row_stays():
    rows = [
        ["blood group", "y", "z"],
        *([f"type {'AB'[n % 2]}", n % 3 * "u", "vw"[n % 2]] for n in range(40)),
    ]
    prepared = read(as_csv(rows), gaps="infer")
    assert applied(prepared, as_csv([rows[0], ["p", "q", "r"], *rows[1:]])).table.rows == 41
    assert applied(prepared, "blood group\ntype B\ntype A\n").table.codes[0].tolist() == [1, 0]
    frame = pl.DataFrame({"z": ["w", None, "a, b"]})
    assert applied(prepared, frame).table.codes[2].tolist() == [1, GAP, GAP]


def test_new_rows_in_another_unit_are_unknown_and_a_frame_has_true_numbers():
    prepared = read(MIXED, measurements="keep")
    assert np.isnan(applied(prepared, "weight\n150 lb\n160 lb\n").table.numbers["weight"]).all()
    german = read_column([f"{n},5" for n in range(30)], separator=";", kind="measurement")
    assert applied(german, pd.DataFrame({"x": [1.234]})).table.numbers["x"].tolist() == [1.234]
    assert applied(german, "x;y\n1,234;a\n").table.numbers["x"].tolist() == [1.234]


def test_folds_test_each_row_once_and_learn_their_own_bins():
    rows = [[n, "ab"[n % 5 == 0], n % 47 * 1.5] for n in range(100)]
    text = as_csv([["n", "y", "x"], *rows]).encode()
    choices = Preparation(
        measurements="bin", columns={"n": {"include": True, "kind": "measurement"}}
    )
    tested = []
    for fold in folds(text, "t", choices, 5, seed=1, target="y"):
        inside, outside = (t.numbers["n"].astype(int) for t in (fold.training, fold.testing))
        assert sorted([*inside, *outside]) == list(range(100))
        assert cells_of(fold.testing, "y").count("b") == 4
        alone = read(as_csv([["n", "y", "x"], *(rows[n] for n in inside)]))
        assert fold.encoder["x"] == alone.encoder["x"]
        assert cells_of(fold.testing) == [alone.encoder["x"].read(rows[n][2]) for n in outside]
        tested += outside.tolist()
    assert sorted(tested) == list(range(100))
    with pytest.raises(InputError, match="100 cases can't be cut into 101 folds"):
        next(folds(text, "t", choices, 101, seed=1))


def test_folds_share_out_counts():
    text = b"a,b,Freq\nu,x,1000000000\nu,y,7\nv,x,12\nv,y,1\n"
    made = list(folds(text, "t", Preparation(), 4, seed=0))
    assert [fold.training.cases + fold.testing.cases for fold in made] == [1_000_000_020] * 4
    assert [fold.testing.cases for fold in made] == [250_000_005] * 4


def test_the_first_packed_form_opens_and_a_later_one_is_refused():
    names = {"variables": ["a", "b"], "states": [["u", "v"], ["w"]]}
    table = unpack(zlib.compress(json.dumps(names).encode() + b"\n\0\1\1\0\0\0"))
    assert (cells_of(table, "a"), cells_of(table, "b")) == (["u", "v", "v"], ["w"] * 3)
    with pytest.raises(InputError, match="later version"):
        unpack(zlib.compress(json.dumps(names | {"version": 99}).encode() + b"\n"))


@pytest.mark.parametrize("mark", ".,")
@pytest.mark.parametrize(
    "choices",
    [
        {},
        {"measurements": "keep", "gaps": "infer", "gap_markers": ["-99"], "held_out": 0.2},
        {"gaps": "drop", "where": {"group": ["a"]}, "weight": "w"},
        {"columns": {"x": {"kind": "category", "max_states": 4}}},
    ],
    ids=str,
)
def test_numbers_that_bypass_the_vocabulary_give_the_same_table(monkeypatch, mark, choices):
    chance = np.random.default_rng(3)
    rows = [[*map(repr, chance.lognormal(size=3).tolist()), "ab"[n % 2]] for n in range(400)]
    for row, odd in zip(
        rows[::37], ["", "NA", "n.d.", " 2.5 ", "-99.0", "inf", "$3"], strict=False
    ):
        row[0] = odd
    text = as_csv([["x", "y", "w", "group"], *rows, ["Total", "1.5", "", ""]], delimiter=";")
    text = text.replace(".", mark)
    plain = read(text, **choices)
    monkeypatch.setattr(parsing, "SMALL_FILE", 0)
    large = read(text, **choices)
    layout = find_layout(Delimited(text.encode(), separator=";"), "", Preparation())
    assert parsing.Measured(layout, 1, ()).decimal == mark
    assert large.table.digest == plain.table.digest
    if plain.held_out:
        assert large.held_out.digest == plain.held_out.digest
    assert [c.gaps for c in large.profile.columns] == [c.gaps for c in plain.profile.columns]
