import re
from itertools import combinations

import pytest
from hypothesis import given

from antecede.formats.networks import example_network
from antecede.formats.report.figures import NODE_HEIGHT, Style, draw_convergence, draw_graph
from tests.networks import dags


def check_drawing(variables, arcs):
    graph = draw_graph(variables, arcs, dict.fromkeys(arcs, Style()))
    boxes = {box.name: box for box in graph.boxes}
    assert list(boxes) == list(variables)
    assert len(graph.lines) == len(arcs)
    for parent, child in arcs:
        assert boxes[parent].y + NODE_HEIGHT < boxes[child].y
    for box in graph.boxes:
        assert box.width / 2 <= box.x <= graph.width - box.width / 2
        assert NODE_HEIGHT / 2 <= box.y <= graph.height - NODE_HEIGHT / 2
    for one, other in combinations(graph.boxes, 2):
        apart = abs(one.x - other.x) > (one.width + other.width) / 2
        assert apart or abs(one.y - other.y) > NODE_HEIGHT


@given(arcs=dags())
def test_parents_are_above_children_and_no_boxes_overlap(arcs):
    check_drawing([*"abcdefg", *(f"a long name without arcs {n}" * 2 for n in range(9))], arcs)


@pytest.mark.parametrize("name", ["alarm", "hailfinder"])
def test_real_networks_are_drawn_as_well(name):
    network = example_network(name)
    check_drawing(network.variables, network.arcs)


def test_a_deleted_arc_that_would_close_a_cycle_points_up():
    arcs = [("a", "b"), ("b", "c")]
    graph = draw_graph("abc", arcs, dict.fromkeys(arcs, Style()) | {("c", "a"): Style("deleted")})
    _, start, *_, end = map(float, re.findall(r"[\d.]+", graph.lines[-1][0]))
    top, _, bottom = (box.y for box in graph.boxes)
    assert (start, end) == (bottom - 13, top + 13)


def test_the_plot_steps_up_on_a_log_axis_without_the_empty_network():
    plot = draw_convergence([(0, -9000), (1, -300), (10, -200), (100, -100)], reference=-100)
    assert [round(x) for x, _ in plot.line] == [0, 50, 50, 100, 100]
    assert plot.x_ticks == [(0, 1), (50, 10), (100, 100)]
    assert [score for _, score in plot.y_ticks] == [-300, -250, -200, -150, -100]
    assert plot.line[-1][1] == plot.reference == plot.y_ticks[-1][0]


def test_a_single_evaluation_rises_from_the_empty_network():
    plot = draw_convergence([(0, -9), (1, -5)], reference=None)
    assert plot.line[0][1] > plot.line[-1][1]
    assert draw_convergence([(0, -9)], reference=None) is None
