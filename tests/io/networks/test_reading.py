import gzip

import numpy as np
import pyagrum
import pytest
from hypothesis import given
from hypothesis import strategies as st

from antecede.errors import InputError
from antecede.graph import compare
from antecede.io.networks import EXAMPLES, MAX_FILE_BYTES, example_network, read_network
from antecede.model import sample
from tests.io.networks.samples import (
    ARCS,
    BIF,
    DNE,
    DSC,
    NET,
    SAMPLES,
    TETRAD,
    WET,
    WITH_TABLES,
    XDSL,
    XMLBIF,
)
from tests.networks import cells_of, to_pyagrum
from tests.shared import shared_file


def read(text, name="upload"):
    return read_network(text.encode(), name)


def read_shared(name):
    return read_network(shared_file(f"data/{name}").read_bytes(), name)


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize(
    "save",
    [
        str.encode,
        lambda text: ("\n\n" + text).replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r").encode("utf-16"),
        lambda text: gzip.compress(text.encode()),
    ],
    ids=["clean", "windows", "utf-16", "gzip"],
)
def test_the_content_alone_tells_the_format(name, save):
    network = read_network(save(SAMPLES[name]), "upload")
    assert sorted(network.arcs) == sorted(ARCS)
    assert network.has_tables == (name in WITH_TABLES)
    if network.has_tables:
        assert network.states["sprinkler"] == ("high", "low", "off")
        assert network.probabilities["sprinkler"] == pytest.approx([1 / 3] * 3, abs=1e-12)
        assert network.probabilities["wet"] == pytest.approx(np.array(WET))


@pytest.mark.parametrize(
    ("name", "variables", "arcs"),
    [
        ("genie-benefits.xdsl", 14, 24),
        ("hugin-asia.net", 8, 8),
        ("netica-ChestClinic.dne", 8, 8),
        ("netica-asia.dne", 8, 8),
        ("netica-alarm.dne", 37, 46),
    ],
)
def test_other_tools_files_open_and_sample(name, variables, arcs):
    network = read_shared(f"formats/{name}")
    assert len(network.arcs) == arcs
    assert sample(network.model, 10, 0).codes.shape == (variables, 10)


def test_the_three_files_of_car_agree():
    car = cells_of(read_shared("networks/car.bif"))
    assert cells_of(read_shared("formats/javabayes-car.bif")) == pytest.approx(car)
    assert cells_of(read_shared("formats/javabayes-car.xmlbif")) == pytest.approx(car)


def test_netica_leaves_out_the_last_probability():
    short, full = (
        read_shared("formats/netica-asia.dne"),
        read_shared("formats/netica-ChestClinic.dne"),
    )
    for name, table in full.probabilities.items():
        assert short.probabilities[name] == pytest.approx(table)


@pytest.mark.thorough
def test_the_standard_networks_agree_with_the_referee(referee):
    for path in sorted(shared_file("data/networks").glob("*.bif")):
        theirs = referee.read_network(path)
        expected = {
            (child, state, frozenset(zip(theirs.parents[child], given, strict=True))): p / sum(row)
            for child, rows in theirs.tables.items()
            for given, row in rows.items()
            for state, p in zip(theirs.states[child], row, strict=True)
        }
        found = cells_of(read_network(path.read_bytes(), path.name))
        assert found.keys() == expected.keys()
        assert np.allclose([found[key] for key in expected], list(expected.values()))


@pytest.mark.parametrize("suffix", ["bif", "bifxml", "net", "xdsl"])
def test_pyagrums_files_open(suffix, tmp_path):
    insurance = example_network("insurance")
    path = tmp_path / f"insurance.{suffix}"
    pyagrum.saveBN(to_pyagrum(insurance), str(path))
    assert cells_of(read_network(path.read_bytes(), path.name)) == pytest.approx(
        cells_of(insurance), abs=1e-5
    )


def test_the_examples_have_the_sizes_that_they_claim():
    for name, example in EXAMPLES.items():
        assert f" {len(example_network(name).variables)} variables" in example.summary
    with pytest.raises(InputError, match=r"no example 'car'.*alarm"):
        example_network("car")


def test_unquoted_names_may_hold_spaces():
    network = read(BIF.replace("high", "very high").replace("rain", "heavy rain"))
    assert network.states["sprinkler"] == ("very high", "low", "off")
    assert network.parents["wet"] == ("heavy rain", "sprinkler")


def test_deterministic_nodes_become_tables():
    genie = XDSL.replace('cpt id="wet"', 'deterministic id="wet"').replace(
        "<probabilities>0.99 0.01 0.95 0.05 0.8 0.2 0.9 0.1 0.6 0.4 0 1</probabilities></cpt>",
        "<resultingstates>yes yes yes yes no no</resultingstates></deterministic>",
    )
    netica = DNE.replace("probs = // yes", "functable = (yes, yes, #0, yes, no, #1); old =")
    for text in (genie, netica):
        assert read(text).probabilities["wet"][..., 0].tolist() == [[1, 1, 1], [1, 0, 0]]


def test_a_network_with_an_unfinished_table_is_a_reference_but_cannot_be_sampled():
    network = read(DNE.replace("(0.6)", "(@undef)"))
    assert set(network.arcs) == ARCS
    with pytest.raises(InputError, match="'wet' has no probability table"):
        sample(network.model, 5, 0)


def test_a_tetrad_pattern_is_read_as_one_of_its_dags():
    pattern = read("Graph Nodes:\na,b,c\n\nGraph Edges:\n1. a --- b\n2. c --- b\n")
    assert compare(pattern.arcs, [("a", "b"), ("b", "c")]).cpdag_shd == 0


HUGE = "".join(f"variable v{n} {{ type discrete [ 2 ] {{ a, b }}; }}\n" for n in range(30))
HUGE += f"probability ( {' '.join(f'v{n}' for n in range(30))} ) {{ default 0.5 0.5; }}"
HUGE += "".join(f"probability ( v{n} ) {{ table 0.5 0.5; }}" for n in range(1, 30))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (BIF.replace("0.2, 0.8;", "0.2, 0.8"), "Line 14: syntax error at '}'"),
        (
            BIF.replace("0.6, 0.4", "0.6, 0.3"),
            "Line 22: .* given rain = no, sprinkler = low sum to 0.9",
        ),
        (BIF.replace("0.6, 0.4", "1.2, -0.2"), "Line 22: .* 1.2, which is not between 0 and 1"),
        (BIF.replace("0.6, 0.4", "0.6, nan"), "Line 22: .* nan, which is not between"),
        (BIF.replace("0.6, 0.4", "0.6, O.4"), "Line 22: 'O.4' is not a number"),
        (BIF.replace("(no, low)", "(no, lo)"), "Line 22: 'lo' is not a state of 'sprinkler'"),
        (BIF.replace("(no, low)", "(no, off)"), "Line 24: a second row"),
        (BIF.replace("(no, low) 0.6, 0.4;", ""), "Line 18: there is no row .* sprinkler = low"),
        (BIF.replace("[ 3 ]", "[ 4 ]"), "Line 7: 'sprinkler' lists 3 states, not 4"),
        (BIF.replace("| rain", "| snow"), "Line 18: 'snow' is not a variable"),
        (
            BIF.replace("variable wet", "variable rain"),
            "Line 9: 'rain' was already declared on line 3",
        ),
        (BIF[: BIF.index("probability ( wet")], "Line 9: 'wet' has no probability block"),
        (BIF[:-3], "Line 24: syntax error: the file ends too soon"),
        (
            BIF.replace("( rain ) {\n  table", "( rain | wet ) {\n  default"),
            "Line 18: the arcs form a cycle: 'rain' → 'wet' → 'rain'",
        ),
        (HUGE, "Line 31: the table of 'v0' has 1,073,741,824 probabilities"),
        (XMLBIF.replace("</FOR><GIVEN>", "<GIVEN>"), "Line 12: XML syntax error: mismatched tag"),
        (XMLBIF.replace("0.4 0 1", "0.4 0"), "Line 11: the table of 'wet' has 11 numbers, not 12"),
        (XMLBIF.replace('SYSTEM "bif.dtd"', '[<!ENTITY a "b">]'), "Line 2: XML entities are not"),
        (NET.replace("(0.6 0.4)", "(0.6 0.04)"), "Line 10: .* sum to 0.64"),
        (NET.replace('"Rain?";', '"Rain?"'), "Line 2: syntax error: a ';' is missing"),
        (XDSL.replace(">rain sprinkler", ">rain"), "Line 7: the table of 'wet' has 12 numbers"),
        (DNE.replace("(0.6)", "(1.6)"), "Line 13: .* 1.6, which is not between"),
        (DNE.replace("sprinkler);", "sprinkler)"), "Line 11: syntax error at '= // yes'"),
        ("from,to\na,b\nb,c\nc,a\nc,d\n", "Line 4: the arcs form a cycle: 'a' → 'b' → 'c' → 'a'"),
        ("from,to\na,b\nc\n", "Line 3: an arc needs both"),
        (",a,b\na,0,x\nb,0,0\n", "Line 2: an adjacency matrix holds numbers, not 'x'"),
        ("a,b,c\n0,1,0\n0,0,1\n1,1,1\n1,0,0\n", "Is it a table of data"),
        ("[a][b|a\n[c]", "Line 2: syntax error"),
        ("[a][b|c]", "Line 1: 'c' is not a variable"),
        ('{"arcs": [["a", "b"]', "line 1"),
        ("Dear all,\nplease find the network attached.\nYours, truly, me", "Line 1|not a network"),
        ("digraph {\n a -> ; }", "Line 2: syntax error"),
        ("digraph {" + "{" * 900 + "a" + "}" * 901, "nested more than 50 deep"),
        ("dag {\na -> b -> c\nc -> a }", "Line 3: the arcs form a cycle"),
        ("a -> b\nb ->\n", "Line 2: an arrow needs a name at each end"),
        ("graph [\n node [ id 0 ]\n node [ id ? ] ]", "Line 3: syntax error"),
        ("graph [ node [ id 0 ] edge [ source 0 target 1 ] ]", "undefined target 1"),
        (DSC.replace("(1, 1)", "(1, 3)"), r"Line \d+: '3' is not a state of 'sprinkler'"),
        (TETRAD.replace("wet <-- sprinkler", "wet <-- snow"), "Line 6: 'snow' is not a variable"),
        (" \n", "The file is empty"),
    ],
    ids=lambda value: value[:30] if value.startswith("Line") else "",
)
def test_a_fault_is_named_with_its_line(text, message):
    with pytest.raises(InputError, match=f"^Cannot read the network 'upload'.*({message})"):
        read(text)


def test_the_size_limit_applies_after_decompression():
    with pytest.raises(InputError, match="larger than the limit of 20 MB"):
        read_network(gzip.compress(b" " * (MAX_FILE_BYTES + 1), 1), "big.bif.gz")
    with pytest.raises(InputError, match="damaged or cut off"):
        read_network(gzip.compress(BIF.encode())[:-20], "cut.bif.gz")


@pytest.mark.parametrize("name", ["garden.bif", "garden.xdsl", "arcs.csv"])
def test_a_file_of_too_many_pieces_is_refused(name, monkeypatch):
    for module in ("grammar", "elements", "arc_lists"):
        monkeypatch.setattr(f"antecede.io.networks.{module}.MAX_PIECES", 2)
    with pytest.raises(InputError, match=r"more than .* which is the limit"):
        read(SAMPLES[name])


PIECES = [*(bytes([byte]) for byte in b'{}()[]<>|,;="\n\x00\xff-0. '), b"1e999", b"/*", b"9" * 5000]
DAMAGE = st.tuples(st.floats(0, 1), st.integers(0, 12), st.sampled_from([b"", *PIECES]))


@pytest.mark.timeout(60)
@pytest.mark.parametrize("name", SAMPLES)
@given(damages=st.lists(DAMAGE, min_size=1, max_size=3))
def test_a_damaged_file_gives_a_sound_network_or_a_message(name, damages):
    data = SAMPLES[name].encode()
    for place, length, piece in damages:
        start = int(place * len(data))
        data = data[:start] + piece + data[start + length :]
    try:
        network = read_network(data, name)
    except InputError as error:
        message = str(error)
    else:
        message = None
        assert sorted(network.ordering()) == sorted(network.variables)
        for table in network.probabilities.values():
            assert np.allclose(table.sum(axis=-1), 1)
    assert message is None or (name in message and len(message) < 500)


@pytest.mark.timeout(60)
@pytest.mark.parametrize(
    "name",
    [
        *WITH_TABLES,
        "tetrad.txt",
        "model.txt",
        "arcs.csv",
        "dagitty.txt",
        "arrows.txt",
        "igraph.gml",
    ],
)
def test_long_runs_of_one_token_neither_recurse_nor_backtrack(name):
    text = SAMPLES[name]
    for piece in ("(", "/*", '"', "<a>", " ", "\n", "[", "a", "variable "):
        for start in (0, len(text) // 2):
            try:
                network = read(text[:start] + piece * 20_000 + text[start:], name)
            except InputError:
                continue
            assert network.variables
