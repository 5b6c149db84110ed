import json
import warnings

import numpy as np
import polars as pl
import pytest
import scipy

import antecede
from antecede.analysis.hidden.independence import FamilyTests
from antecede.analysis.hidden.traits import find_traits
from antecede.io.networks import example_network, read_network
from antecede.model import sample
from benchmarks.hidden import fresh
from tests.forking import antecede as command
from tests.shared import shared_file

ROWS = 3000
SHARED = {("a", "o->", "b"), ("b", "<->", "c"), ("d", "o->", "c"), ("c", "-->", "e")}


def confounded(kind="linear", seed=0):
    """a → b ← hidden → c ← d, and c → e."""
    rng = np.random.default_rng(seed)

    def child(*parents):
        total = sum(parents) + rng.normal(size=ROWS)
        return np.where(total > 0, 1.0, -1.0) if kind == "categories" else total

    a, d, hidden = child(), child(), rng.normal(size=ROWS) * 1.3
    b, c = child(a, hidden), child(np.abs(d) * 2 if kind == "curved" else d, hidden)
    frame = pl.DataFrame({"a": a, "b": b, "c": c, "d": d, "e": child(0.7 * c)})
    if kind == "gaps":
        return frame.select(
            column.scatter(np.flatnonzero(rng.random(ROWS) < 0.1), None) for column in frame
        )
    words = {"categories": "abcde", "mixed": "e"}.get(kind, "")
    return frame.with_columns(
        pl.when(pl.col(name) > 0).then(pl.lit("on")).otherwise(pl.lit("off")).alias(name)
        for name in words
    )


def marks(network):
    rows = network.pag().rows()
    return {(b, m, a) if m in ("<->", "o-o") and a > b else (a, m, b) for a, m, b in rows}


@pytest.fixture(scope="module")
def network():
    return antecede.fit(confounded(), seed=1)


@pytest.mark.parametrize("kind", ["linear", "categories", "mixed", "curved", "gaps"])
def test_a_hidden_cause_is_found_on_every_kind_of_table(kind):
    found = antecede.fit(confounded(kind), seed=1)
    assert len(found.arcs) > 4
    assert found.pag().columns == ["first", "mark", "second"]
    assert marks(found) == SHARED


def test_a_table_of_counts_gives_the_marks_of_its_cases():
    counts = confounded("categories").group_by(pl.all()).len("cases").sort(pl.all())
    assert marks(antecede.fit(counts, preparation={"weight": "cases"}, seed=1)) == SHARED


@pytest.mark.thorough
def test_weak_predictors_change_no_mark():
    assert marks(antecede.fit(confounded("mixed"), target="c", seed=1)) == SHARED


def test_the_levels_of_groups_neither_hide_nor_add_a_mark():
    members = np.arange(ROWS) // 30
    levels = np.random.default_rng(1).normal(size=(ROWS // 30, 5))[members] * 1.5
    frame = (confounded() + pl.DataFrame(levels, list("abcde"))).with_columns(site=members)
    assert marks(antecede.fit(frame, preparation={"group": "site"}, seed=1)) == SHARED


def test_time_orients_and_a_hidden_cause_shows_between_series():
    rng, rows = np.random.default_rng(4), [np.zeros(2)]
    for _ in range(ROWS):
        rows.append(0.7 * rows[-1] + rng.normal() + rng.normal(size=2))
    frame = pl.DataFrame(np.array(rows), ["x", "y"]).with_row_index("step")
    found = antecede.fit(frame, preparation={"time": "step", "lags": 1}, seed=1)
    assert marks(found) == {("x[t-1]", "o->", "x"), ("y[t-1]", "o->", "y"), ("x", "<->", "y")}


@pytest.mark.parametrize("kind", ["linear", "categories", "mixed"])
def test_p_values_are_even_where_there_is_no_dependence(kind):
    model = antecede.fit(confounded(kind), seed=1)._model
    table, found = model.fitter.table, []
    for part in range(30):
        own = antecede.model.fit(table.take(np.arange(part, ROWS, 30)), model.graph.arcs)
        tests = FamilyTests(own, own.fitter.table, kind == "mixed")
        found.append(tests("d", "e", frozenset("c")))
    assert np.mean(np.array(found) < 0.05) <= 0.1
    assert kind == "categories" or scipy.stats.kstest(found, "uniform").pvalue > 0.01


def test_knowledge_orients_and_what_follows_from_it():
    rng = np.random.default_rng(1)
    chain = pl.DataFrame(rng.normal(size=(800, 3)).cumsum(axis=1), ["a", "b", "c"])

    def under(**knowledge):
        return marks(antecede.fit(chain, knowledge=knowledge, seed=1))

    assert under() == {("a", "o-o", "b"), ("b", "o-o", "c")}
    assert under(tiers=[["a"], ["b"]]) == {("a", "o->", "b"), ("b", "-->", "c")}
    assert under(required=[["a", "b"]]) == {("a", "-->", "b"), ("b", "-->", "c")}


def test_what_came_first_of_all_shares_no_hidden_cause():
    """The comparison group is older and the trained are better schooled, which nearly cancels."""
    found = antecede.fit(shared_file("data/studies/lalonde.csv.gz"), seed=1)
    assert any(first == "age" for first, _, _ in marks(found))
    assert not [row for row in marks(found) if row[1] == "<->" and "age" in row]


@pytest.mark.parametrize("is_cause", [True, False])
def test_an_experiment_shows_a_cause_only_if_setting_it_moves_the_other(is_cause):
    rng = np.random.default_rng(2)
    hidden, noise, own = rng.normal(size=(3, ROWS))
    was_set = np.arange(ROWS) % 5 == 0
    a = np.where(was_set, own, hidden + 0.3 * own)
    frame = pl.DataFrame({"a": a, "b": noise + (a if is_cause else hidden)})
    frame = frame.with_columns(set=pl.Series(np.where(was_set, "a", "none")))
    found = marks(
        antecede.fit(
            frame, preparation={"interventions": {"column": "set", "targets": {"a": ["a"]}}}, seed=1
        )
    )
    assert len(found) == 1
    assert (("a", "-->", "b") in found) == is_cause


def test_a_network_without_data_gets_the_marks_of_its_structure():
    assert marks(antecede.load("asia")) == {
        ("asia", "o-o", "tub"),
        ("lung", "o-o", "smoke"),
        ("bronc", "o-o", "smoke"),
        ("tub", "o->", "either"),
        ("lung", "o->", "either"),
        ("either", "-->", "xray"),
        ("either", "-->", "dysp"),
        ("bronc", "-->", "dysp"),
    }


def test_an_effect_says_whether_it_stands(network):
    with warnings.catch_warnings(action="ignore"):
        shared, visible, open_ = (network.effect(*pair) for pair in ("bc", "ce", "ab"))
    assert (shared.hidden_causes.stands, shared.hidden_causes.pair) == (False, ("b", "c"))
    assert any("'b' and 'c' seem to share a hidden cause" in note for note in shared.notes)
    assert visible.hidden_causes.stands
    assert not network.effect("a", "d").hidden_causes.stands
    assert not open_.hidden_causes.stands
    assert any("nothing rules out one of 'a' and 'b'" in note for note in open_.notes)


def test_files_hold_the_marks(network, tmp_path):
    for name in ("pag.txt", "pag.dagitty", "pag.svg"):
        network.save(tmp_path / name, hidden_causes=True)
    for name, edge in (("pag.txt", "a o-> b"), ("pag.dagitty", '"a" @-> "b"')):
        assert edge in (tmp_path / name).read_text()
        again = read_network((tmp_path / name).read_bytes(), name)
        assert set(map(frozenset, again.arcs)) == {frozenset((a, b)) for a, _, b in SHARED}
    picture = (tmp_path / "pag.svg").read_text()
    assert "Shares a hidden cause" in picture
    assert "Cannot tell" not in picture
    with pytest.raises(antecede.InputError, match="can't hold the marks"):
        network.save(tmp_path / "pag.bif", hidden_causes=True)


@pytest.mark.thorough
def test_the_command_gives_the_same_marks(network, tmp_path):
    confounded().write_csv(tmp_path / "table.csv")
    done = command("fit", tmp_path / "table.csv", "--seed", "1", "--hidden-causes", "--json")
    assert list(map(tuple, json.loads(done.stdout)["pag"])) == network.pag().rows()


def test_a_trait_is_named_unless_it_is_in_the_table():
    rng = np.random.default_rng(3)
    trait = rng.normal(size=1000)
    items = pl.DataFrame({f"q{n}": trait * (-1) ** n + rng.normal(size=1000) for n in range(4)})

    def named(frame):
        notes = antecede.fit(frame, seed=1).notes
        return [note.variables for note in notes if note.code == "hidden_traits"]

    assert named(items.with_columns(other=rng.normal(size=1000))) == [items.columns]
    assert named(items.with_columns(trait=trait)) == []
    assert named(pl.DataFrame(rng.normal(size=(1000, 6)).cumsum(axis=1))) == []


def test_a_trait_is_named_though_the_network_lacks_some_of_its_arcs():
    rng = np.random.default_rng(3)
    items = pl.DataFrame(rng.normal(size=(ROWS, 1)) + rng.normal(size=(ROWS, 5)))
    network = antecede.fit(items, max_parents=2, seed=1)
    assert len(network.arcs) == 7
    assert find_traits(network._model.fitter.table, network.arcs) == [items.columns]


def test_variables_that_only_pass_an_influence_on_are_no_trait():
    case = fresh("linear", 12, 3000, 1)
    assert "hidden_traits" not in [note.code for note in antecede.fit(case.frame, seed=1).notes]


@pytest.mark.parametrize("name", ["alarm", "ecoli70"])
def test_standard_networks_have_no_traits(name):
    truth = example_network(name)
    assert find_traits(sample(truth.model, 3000, 1), truth.arcs) == []


@pytest.mark.thorough
def test_the_big_five_are_found():
    found = antecede.fit(shared_file("data/studies/bfi.csv.gz"), seed=1)
    traits = find_traits(found._model.fitter.table, found.arcs)
    assert len(traits) == 5
    assert all(len({name[0] for name in trait}) == 1 for trait in traits)
