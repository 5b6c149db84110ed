"""The rules and the thinning, against brute force and networkx's d-separation."""

from itertools import combinations, product

import networkx as nx
import numpy as np
import pytest

from antecede.graph.ancestral import AncestralGraph
from antecede.graph.graph import Graph
from antecede.graph.thinning import thin
from tests.shared import thinned


def subsets(names):
    return (set(some) for size in range(len(names) + 1) for some in combinations(names, size))


def random_truth(seed, size, hidden, arcs):
    rng, names = np.random.default_rng(seed), list("abcdefghijkl"[:size])
    pairs = list(combinations(names, 2))
    truth = nx.DiGraph([pairs[at] for at in rng.permutation(len(pairs))[:arcs]])
    truth.add_nodes_from(names)
    for cause in range(hidden):
        truth.add_edges_from((cause, names[at]) for at in rng.permutation(size)[:2])
    return truth, names


def by_oracle(truth, names):
    """From the sparsest network that has the true ordering."""

    def test(one, other, given):
        return float(nx.is_d_separator(truth, one, other, set(given)))

    parents = {
        child: tuple(one for one in names[:at] if not test(one, child, {*names[:at]} - {one}))
        for at, child in enumerate(names)
    }
    return thin(Graph(parents), test)


def as_network(names, ends):
    """A hidden cause for each edge with two arrowheads. None unless it is ancestral."""
    network, shared = nx.DiGraph(), []
    network.add_nodes_from(names)
    for (one, other), marks in ends.items():
        if marks == ">>":
            shared.append((one, other))
        else:
            network.add_edge(*((one, other) if marks == "->" else (other, one)))
    paths = (nx.has_path(network, *way) for pair in shared for way in (pair, pair[::-1]))
    if not nx.is_directed_acyclic_graph(network) or any(paths):
        return None
    network.add_edges_from((pair, end) for pair in shared for end in pair)
    return network


def marks_of_all_equivalent_graphs(truth, names):
    questions = [
        (*pair, given)
        for pair in combinations(names, 2)
        for given in subsets([name for name in names if name not in pair])
    ]
    answers = {number: nx.is_d_separator(truth, *one) for number, one in enumerate(questions)}
    apart = {questions[number][:2] for number, separated in answers.items() if separated}
    edges = [pair for pair in combinations(names, 2) if pair not in apart]
    order = sorted(answers, key=answers.get, reverse=True)
    members = []
    for marks in product(("->", ">-", ">>"), repeat=len(edges)):
        network = as_network(names, dict(zip(edges, marks, strict=True)))
        if network and all(nx.is_d_separator(network, *questions[n]) == answers[n] for n in order):
            members.append(marks)
    found = {name: {} for name in names}
    for (one, other), marks in zip(edges, zip(*members, strict=True), strict=True):
        for start, end, side in ((other, one, 0), (one, other, 1)):
            seen = {mark[side] for mark in marks}
            found[start][end] = seen.pop() if len(seen) == 1 else "o"
    return found


@pytest.mark.parametrize("seed", thinned(4, range(12)))
def test_the_marks_are_those_that_all_equivalent_graphs_share(seed):
    truth, names = random_truth(seed, 5, 1 + seed % 2, 4 - seed % 2)
    assert by_oracle(truth, names).pag.ends == marks_of_all_equivalent_graphs(truth, names)


@pytest.mark.parametrize(
    ("arcs", "expected"),
    [
        ("ac bc cd", "a o-> c, b o-> c, c --> d"),
        ("ab dc 0b 0c", "a o-> b, b <-> c, d o-> c"),
        ("ab ac bd cd ad", "a o-o b, a o-o c, b o-> d, c o-> d, a o-> d"),  # R3
        ("ab bd cb cd", "a o-> b, c o-> b, b --> d, c --> d"),  # R4, no collider
        ("ab bd 0b 0c 1c 1d", "a o-> b, b <-> c, b --> d, c <-> d"),  # R4, a collider
        ("ac cd 0b 0c 1b 1d", "a o-> c, b <-> c, b <-> d, c --> d"),  # b is no neighbour of a
        ("ab ac bd cd", "a o-o b, a o-o c, b --> d, c --> d"),  # R9
    ],
)
def test_worked_examples(arcs, expected):
    truth = nx.DiGraph([tuple(arc) for arc in arcs.split()])
    names = [name for name in nx.lexicographical_topological_sort(truth) if name.isalpha()]
    found = by_oracle(truth, names).pag.links()
    assert {" ".join(link) for link in found} == set(expected.split(", "))


def test_on_larger_graphs_every_mark_is_true_and_every_edge_needed():
    for seed in range(25):
        truth, names = random_truth(seed, 9, 3, 10)
        ends = by_oracle(truth, names).pag.ends
        for one, other in product(names, names):
            above = (nx.ancestors(truth, one) | nx.ancestors(truth, other)) & {*names}
            if one != other:
                apart = nx.is_d_separator(truth, one, other, above - {one, other})
                assert apart == (other not in ends[one])
                assert ends[one].get(other) != ("->"[nx.has_path(truth, other, one)])


def test_whatever_the_tests_say_the_graph_is_legal_and_keeps_what_is_known():
    removed = 0
    for seed in range(60):
        truth, names = random_truth(seed, 9, 0, 17)
        network, rng = Graph.from_arcs(names, truth.edges), np.random.default_rng(seed)
        parent, child = network.arcs[seed % 17]

        def test(one, other, given, rng=rng, network=network):
            is_whole = len(given) == len(network.parents[other]) - 1
            return 0 if is_whole and one in network.parents[other] else rng.random() ** 8

        found = thin(network, test, {(parent, child): ">", (child, parent): "-"}, [(parent, child)])
        ends = found.member.ends
        marks = {(a, b): ends[b][a] + ends[a][b] for a, b in found.member.edges}
        member = as_network(names, marks)
        assert member is not None
        for one, other in combinations(names, 2):
            above = (nx.ancestors(member, one) | nx.ancestors(member, other)) & {*names}
            if other in ends[one]:
                assert found.pag.ends[one][other] in ("o", ends[one][other])
            else:
                assert nx.is_d_separator(member, one, other, above - {one, other})
        assert (parent, "-->", child) in found.pag.links()
        removed += 17 - len(marks)
    assert removed > 30


def test_an_inducing_path_is_a_flaw():
    graph = AncestralGraph("abcd", map(tuple, ["ab", "bc", "cd", "bd", "ca"]))
    for one, other in graph.edges:
        graph.ends[one][other] = ">"
        graph.ends[other][one] = "-" if one + other in ("bd", "ca") else ">"
    assert set(graph.flaws()) == {("a", "d"), ("d", "a")}


def test_a_dense_network_gets_a_bounded_number_of_tests():
    names, asked = "abcdefghijklmn", []
    network = Graph.from_arcs(names, combinations(names, 2))
    found = thin(network, lambda *question: asked.append(question) or 0, budget=1000)
    assert ("a", "n") in found.untested
    assert ("a", "c") not in found.untested
    assert len(asked) <= 1000 + len(network.arcs)


@pytest.mark.parametrize(("p", "marks"), [(0.11, {"o-o"}), (0.01, {"o->"})])
def test_a_collider_is_added_only_where_the_networks_own_separation_is_in_doubt(p, marks):
    chain = Graph.from_arcs("abc", [("a", "b"), ("b", "c")])
    found = thin(chain, lambda _one, _other, given: p if given else 0.6)
    assert {mark for _, mark, _ in found.pag.links()} == marks
