import numpy as np
import pandas as pd
import pytest

import antecede
from antecede.analysis.samples import SHOP_ARCS, shop_csv
from antecede.data.grouping import Grouping
from antecede.errors import InputError
from antecede.families.intercepts import fit_intercepts
from antecede.io.networks import read_network
from antecede.io.tables import Preparation, folds, pack, prepare, unpack
from antecede.scoring import FamilyScorer
from tests.shared import shared_file

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
LINKS = {("x[t-1]", "x"), ("y[t-1]", "y"), ("x[t-2]", "y"), ("y", "z")}


def visits(seed=0, groups=60, size=8):
    """x → y within patients, who all differ in both. The coin and `noise` cause nothing."""
    random = np.random.default_rng(seed)
    patient = np.repeat(np.arange(groups), size)

    def own():
        return 1.5 * random.normal(size=groups)[patient] + random.normal(size=len(patient))

    x, coin = own(), random.integers(2, size=groups)[patient]
    columns = {"coin": coin, "x": x, "y": 0.5 * x + own(), "noise": own(), "flag": own() > 0}
    return pd.DataFrame({"patient_id": patient, **columns})


def series(seed=0, steps=300):
    x, y, z = np.random.default_rng(seed).normal(size=(3, steps))
    for now in range(2, steps):
        x[now] += 0.6 * x[now - 1]
        y[now] += 0.5 * y[now - 1] + 0.7 * x[now - 2]
    return pd.DataFrame({"week": np.arange(steps) + 1, "x": x, "y": y, "z": z + 0.8 * y})


def read(frame, **choices):
    return prepare(frame.to_csv(index=False).encode(), "a.csv", Preparation(**choices))


def edges(network):
    return {frozenset(arc) for arc in network.arcs}


@pytest.fixture(scope="module")
def lagged():
    return antecede.fit(series(), seed=1)


def test_groups_make_no_false_arcs():
    network = antecede.fit(visits(), seed=1)
    assert (network.result.group, network.result.time, network.result.lags) == (
        "patient_id",
        None,
        0,
    )
    assert edges(network) == {frozenset("xy")}
    assert len(antecede.fit(visits(), seed=1, preparation={"group": False}).arcs) > 1


@pytest.mark.parametrize("metric", ["bic", "bayes", "k2"])
def test_a_constant_has_no_parent_that_varies(metric):
    table = visits()
    table["x"] += 6 * table["coin"]
    network = antecede.fit(table, seed=1, metric=metric)
    assert ("coin", "x") in network.arcs
    assert all(child != "coin" for _, child in network.arcs)


def test_the_likelihood_is_that_of_a_mixed_model():
    import statsmodels.formula.api as smf

    table = visits()[["patient_id", "x", "y"]].drop(index=range(0, 200, 3))
    alone, given = (
        smf.mixedlm(formula, table, groups="patient_id").fit(reml=False).llf
        for formula in ("y ~ 1", "y ~ x")
    )
    grouping, outcome = Grouping(table["patient_id"].to_numpy()), table[["y"]].to_numpy().T
    columns = np.array([np.ones(len(table)), table["x"]])
    ours = [fit_intercepts(columns[:n], outcome, [grouping]).log_likelihood for n in (1, 2)]
    assert ours[1] - ours[0] == pytest.approx(given - alone, abs=0.01)
    scorer = FamilyScorer(read(table).table)
    gain = scorer.family("y", ["x"]) - scorer.family("y", [])
    assert gain + np.log(len(table)) / 2 == pytest.approx(given - alone, abs=1.5)


def test_an_effect_uses_the_change_within_groups():
    table = visits()[["patient_id", "x", "y"]]
    table["y"] += 2 * table.groupby("patient_id")["x"].transform("mean")
    effect = antecede.fit(table, seed=1).effect("x", "y", values=(0, 1))
    assert effect.low < 0.5 < effect.high < 0.8
    assert effect.crude > 1.5


def test_an_interval_counts_groups():
    table = visits()[["patient_id", "coin", "y"]]
    effect = antecede.fit(table, seed=1).effect("coin", "y")
    means = table.groupby("patient_id").mean().groupby("coin")["y"]
    assert (effect.high - effect.low) / 4 == pytest.approx(np.hypot(*means.sem()), rel=0.1)


def test_folds_keep_groups_whole_and_series_in_order():
    for fold in folds(visits(), "a", Preparation(), 3, 0):
        assert not set(fold.training.groups) & set(fold.testing.groups)
    for fold in folds(series(), "a", Preparation(), 3, 0):
        assert fold.training.steps.max() + 1 == fold.testing.steps.min()
        assert fold.testing.numbers["x[t-1]"][0] == fold.training.numbers["x"][-1]
    prepared = read(series(), held_out=0.2)
    assert prepared.held_out.steps.tolist() == list(range(241, 301))


def test_an_id_may_take_two_columns():
    table = visits().assign(
        center=lambda t: t.patient_id // 30, patient_id=lambda t: t.patient_id % 30
    )
    panel = read(table).table.panel
    assert (panel.group, panel.groups, panel.constant) == (
        ["center", "patient_id"],
        60,
        ["coin", "center"],
    )


def households(name):
    """Sixty of unequal sizes, numbered from 1, with their rows in no order."""
    table = visits().sample(300, random_state=0)
    numbers = table.pop("patient_id").rank(method="dense").astype(int)
    return table.assign(**{name: numbers})


def test_a_number_within_each_household_is_not_the_group():
    table = households("hid").assign(id=lambda t: t.groupby("hid").cumcount() + 1)
    panel = read(table).table.panel
    assert (panel.group, panel.groups) == (["hid"], 60)
    assert read(table.rename(columns={"hid": "dose"})).table.panel is None


def test_the_ids_of_a_growing_panel_are_its_groups():
    table = visits().assign(round_of=lambda t: t.groupby("patient_id").cumcount())
    table = table[table.patient_id < 25 + 5 * table.round_of]
    assert read(table.assign(patient_id=table.patient_id + 1)).table.panel.group == ["patient_id"]


def test_shuffled_families_with_an_odd_label_are_groups_and_a_count_is_not():
    table = households("family")
    table = pd.concat([table, table[table.family % 3 == 0]])
    panel = read(table.astype({"family": str}).replace({"family": {"9": "8A"}})).table.panel
    assert (panel.group, panel.groups) == (["family"], 60)
    sizes = np.random.default_rng(0).geometric(1 / 18, 3000)
    counts = pd.DataFrame({"family": sizes.clip(max=70), "x": sizes + np.arange(3000) % 7})
    assert read(counts).table.panel is None


@pytest.mark.parametrize("frame", [visits(), series()], ids=["groups", "time"])
def test_the_order_of_the_rows_changes_nothing(frame):
    table = read(frame).table
    assert read(frame.sample(frac=1, random_state=1)).table.digest == table.digest
    assert unpack(pack(table)).digest == table.digest


def test_a_plain_table_with_a_date_stays_plain():
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(300, 4)), columns=[*"abcd"])
    dated = table.assign(date=pd.date_range("2020-01-01", periods=300))
    assert read(dated).table.digest == read(table).table.digest


@pytest.mark.parametrize(
    ("frequency", "form"),
    [("D", "%d/%m/%Y"), ("MS", "%m/%d/%Y"), ("ME", "%d.%m.%Y"), ("B", "%Y%m%d"),
     ("h", "%Y-%m-%d %I:%M %p"), ("MS", "%b %Y"), ("W", "%d %B %Y")],
)  # fmt: skip
def test_dates_in_any_form_are_the_same_steps(frequency, form):
    dates = pd.date_range("1999-01-01", periods=300, freq=frequency).strftime(form)
    table = read(series().drop(columns="week").assign(date=dates)[::-1]).table
    assert table.panel.scale.regular
    assert np.array_equal(table.numbers["y[t-2]"], read(series()).table.numbers["y[t-2]"])


def test_the_score_chooses_the_lags(lagged):
    assert (lagged.result.time, lagged.result.lags, set(lagged.arcs)) == ("week", 2, LINKS)


@pytest.mark.parametrize("algorithm", ["k2", "chainga", "k2aco", "tabu"])
def test_every_algorithm_learns_lags(algorithm):
    ordering = ["x", "y", "z"] if algorithm == "k2" else None
    found = antecede.fit(
        series(), algorithm=algorithm, ordering=ordering, seed=1, max_evaluations=300
    )
    assert set(found.arcs) == LINKS


def test_missing_steps_and_cells_are_gaps():
    table = series(steps=500).sample(frac=0.9, random_state=0)
    table.loc[table.index[:40], "x"] = np.nan
    network = antecede.fit(table, seed=1)
    assert set(network.arcs) == LINKS
    assert "irregular_steps" not in {note.code for note in network.notes}


def test_trend_and_season_make_no_arcs():
    months, noise = np.arange(240), np.random.default_rng(0).normal(size=(2, 240))
    shared = months / 30 + 4 * (months % 12 == 11)
    dates = pd.date_range("2000-01-01", periods=240, freq="MS")
    network = antecede.fit(
        pd.DataFrame({"date": dates, "a": shared + noise[0], "b": shared + noise[1]}), seed=1
    )
    assert network.arcs == []
    assert network.family("a").weak == []
    ahead = network.forecast(12).query("variable == 'a'")["mean"].to_numpy()
    assert ahead == pytest.approx(np.arange(240, 252) / 30 + 4 * (np.arange(12) == 11), abs=0.9)


def test_a_forecast_follows_the_equations(lagged, tmp_path):
    last = series()[-2:]
    one, two = 0.6 * last.x.iloc[1], 0.5 * last.y.iloc[1] + 0.7 * last.x.iloc[0]
    ahead = lagged.forecast(steps=30).set_index(["step", "variable"])
    assert ahead.loc[1, "mean"].tolist() == pytest.approx([one, two, 0.8 * two], abs=0.25)
    assert (ahead.high - ahead.low)[1, "x"] == pytest.approx(2 * 1.645, rel=0.1)
    held = lagged.forecast(steps=30, do={"x": 2}).set_index(["step", "variable"])["mean"]
    assert held[2, "y"] == pytest.approx(ahead["mean"][2, "y"], abs=0.01)
    assert held[30, "y"] == pytest.approx(2.8, abs=0.4)
    lagged.save(tmp_path / "a.antecede")
    loaded = antecede.load(tmp_path / "a.antecede")
    for again in (loaded.forecast(30), loaded.forecast(30, history=series()[::-1])):
        assert list(again["mean"]) == pytest.approx(ahead["mean"].tolist())


def test_a_series_that_grows_goes_on_growing():
    level = 100 * np.exp(np.random.default_rng(0).normal(0.01, 0.003, 200).cumsum())
    network = antecede.fit(pd.DataFrame({"month": range(190), "level": level[:190]}), seed=1)
    assert list(network.forecast(10)["mean"]) == pytest.approx(level[190:], rel=0.04)


def test_a_constant_target_is_not_predicted_from_noise():
    random, table = np.random.default_rng(1), visits(groups=80)[["patient_id", "coin", "noise"]]
    for name in ("town", "job"):
        table[name] = random.choice([*"abcdefg"], 80)[table["patient_id"]]
    assert antecede.validate(table, "coin", folds=4, seed=1).auc < 0.6
    assert antecede.validate(table, "coin", folds=4, seed=1, preparation={"group": False}).auc > 0.7


def test_new_rows_bring_their_own_past(lagged):
    rows = series(seed=5).sample(frac=1, random_state=0)
    errors = lagged.predict(rows.drop(columns="z"), "x")["x"] - rows["x"]
    assert 0.85 < errors.std() < 1.1 < rows["x"].std()
    assert lagged.query({"x[t-1]": 2})["x"]["mean"] == pytest.approx(1.2, abs=0.25)
    assert lagged.query()["y"]["sd"] == pytest.approx(series()["y"].std(), rel=0.1)


@pytest.mark.parametrize(
    ("frame", "choices", "cause"),
    [
        (series().assign(week=lambda t: t.week // 2), {"time": "week"}, "'1' repeats"),
        (series(steps=11), {"time": "week", "lags": 3}, "too short for 3 lags"),
        (visits().assign(patient_id=1), {"group": "patient_id"}, "single group"),
        (visits(), {"lags": 1}, "Lags need a time"),
        (series(), {"group": "week", "time": "week"}, "both the group and the time"),
    ],
)
def test_what_cannot_be_done_is_refused_by_its_cause(frame, choices, cause):
    with pytest.raises(InputError, match=cause):
        read(frame, **choices)


@pytest.mark.parametrize(
    ("frame", "cause"),
    [
        (visits().assign(visit=[1, 1, 2, 3, 4, 5, 6, 7] * 60), "repeats within the group"),
        (series(steps=15), "too short"),
        (visits().assign(patient_id=1), "single group"),
    ],
)
def test_unasked_it_is_read_plainly(frame, cause):
    prepared = read(frame)
    assert prepared.table.steps is None
    assert any(cause in note for note in prepared.notes)


def test_lagged_references():
    links = np.full((3, 3, 3), "", "U3")
    links[0, 0, 1] = links[1, 1, 1] = links[0, 1, 2] = links[1, 2, 0] = "-->"
    links[2, 1, 0] = "<--"
    assert antecede.fit(series(), seed=1, reference=links).result.comparison.shd == 0
    listed = b'[["x", "x", 1], ["y", "y", 1], ["x", "y", 2], ["y", "z", 0]]'
    for file in (b"from,to,lag\nx,x,1\ny,y,1\nx,y,-2\ny,z,0\n", listed):
        assert set(read_network(file, "links").arcs) == LINKS


def test_the_example_is_learned(tmp_path):
    (path := tmp_path / "shop.csv").write_bytes(shop_csv(1000, 0))
    assert set(antecede.fit(path, seed=1).arcs) == set(SHOP_ARCS)


def test_real_studies_are_recognised():
    found = {}
    for name in ("pbcseq", "respiratory", "wagepan", "exam", "economics", "wage", "bikes"):
        panel = prepare(shared_file(f"data/studies/{name}.csv.gz").read_bytes(), name).table.panel
        found[name] = panel and (panel.group, panel.time)
    assert found == {
        "pbcseq": (["id"], "day"),
        "respiratory": (["center", "id"], "visit"),
        "wagepan": (["nr"], "year"),
        "exam": (["school"], None),
        "economics": ([], "date"),
        "wage": None,
        "bikes": None,
    }


def test_a_column_of_many_names_gets_no_past_and_shows_no_season():
    random = np.random.default_rng(0)
    reigns = np.repeat(np.arange(60), random.integers(1, 6, 60))
    frame = pd.DataFrame({"winner": [f"runner {chr(65 + n % 26)}{n}" for n in reigns]})
    frame["year"], frame["pace"] = 1800 + frame.index, random.normal(size=len(frame)).cumsum()
    network = antecede.fit(frame, seed=1, preparation={"columns": {"winner": {"include": True}}})
    assert set(network.variables) == {"winner", "pace", "pace[t-1]"}


def test_a_probability_changes_by_no_more_than_1_within_groups():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"id": np.repeat(np.arange(12), 2), "awake": [0, 1] * 12})
    frame["dose"] = frame["id"] + frame["awake"] + random.normal(0, 0.2, 24)
    effect = antecede.fit(frame, seed=1).effect("dose", "awake", values=(2, 10))
    assert 0 < effect.low <= effect.estimate <= effect.high == 1


def test_a_finding_may_span_steps_but_is_never_about_a_variables_own_past():
    findings = antecede.fit(series()[["week", "x", "y"]], seed=1).findings()
    assert [finding.split(" is ")[0] for finding in findings] == ["Where x[t-2]"]
