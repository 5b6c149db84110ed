"""Sets of variables that move together as if by one hidden trait."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import scipy
from numpy.typing import NDArray

from antecede.data.table import GAP, Table
from antecede.data.variable import variables_of
from antecede.families import Floats
from antecede.families.rows import evenly
from antecede.graph.graph import Arc, Graph
from antecede.notes import quoted, ranked, warning
from antecede.scoring.covariance.transforms import normal_scores
from antecede.search.result import SearchResult

_FEWEST, _MOST_NAMED = 4, 12
_FEWEST_CASES, _MOST_ROWS, _MOST_CELLS = 50, 5000, 1_000_000
# `benchmarks.hidden traits` shows what a change in these does.
_LEAST_CORRELATION, _LEAST_LOADING, _LEAST_PARTIAL = 0.2, 0.35, 0.05
_MOST_MISFIT = 0.2  # as a share of the mean correlation
_MOST_VANISHING = 0.15  # as a share of the pairs
_PLAIN, _FAINT = 4, 1.5  # a partial correlation, in standard errors
_MOST_HUBS, _MOST_DROPPED = 12, 3


def with_traits(table: Table, result: SearchResult) -> SearchResult:
    """With one note that names them, if there are any."""
    if not (traits := find_traits(table, result.arcs)):
        return result
    sets = [quoted(names, _MOST_NAMED) for names in traits[:_MOST_NAMED]]
    sets += [f"and {len(traits) - _MOST_NAMED} more"] * (len(traits) > _MOST_NAMED)
    start = "These move" if len(traits) == 1 else f"Each of these {len(traits)} sets moves"
    text = (
        f"{start} together as if by one hidden trait: {'; '.join(sets)}. "
        "The arcs within a set may stand for that trait, and not for causes."
    )
    note = warning("hidden_traits", text, [name for names in traits for name in names])
    return result.model_copy(update={"notes": ranked([*result.notes, note])})


def find_traits(table: Table, arcs: Sequence[Arc]) -> list[list[str]]:
    """Clusters that one factor fits, and that no member and no neighbour in the network explains.

    The network must join them by more arcs than a tree has.
    Measurements, ordered categories and those with two states take part, by their ranks.
    """
    graph = Graph.from_arcs(table.variables, arcs)
    names = [
        name
        for name, variable in variables_of(table).items()
        if name not in table.given
        and (graph.parents[name] or graph.children[name])
        and (variable.is_measurement or variable.size == 2 or variable.ordered)
    ]
    if len(names) < _FEWEST or table.cases < _FEWEST_CASES or not _has_triangle(graph, names):
        return []
    columns = _Columns(table, names)
    distances = scipy.spatial.distance.squareform(1 - abs(columns.correlations), checks=False)
    tree = scipy.cluster.hierarchy.linkage(distances.clip(0), "average")
    traits = []
    for node in (waiting := [scipy.cluster.hierarchy.to_tree(tree)]):
        if node.get_count() >= _FEWEST:
            if members := _trait_among(columns, graph, sorted(node.pre_order())):
                traits.append(members)
            else:
                waiting += filter(None, (node.get_left(), node.get_right()))
    return [[names[member] for member in members] for members in sorted(traits)]


def _has_triangle(graph: Graph, names: list[str]) -> bool:
    """A trait ties all its members. Without this sign of one, a small `fit` need not load SciPy."""
    families = (set(graph.parents[name]).intersection(names) for name in names)
    return any(own.intersection(graph.parents[one]) for own in families for one in own)


def _trait_among(columns: "_Columns", graph: Graph, members: list[int]) -> list[int]:
    for _ in range(_MOST_DROPPED + 1):
        names = [columns.names[member] for member in members]
        arcs = sum(one in graph.parents[name] for one in names for name in names)
        if not _FEWEST <= len(members) <= arcs:
            break
        own = columns.correlations[np.ix_(members, members)]
        apart = ~np.eye(len(own), dtype=np.bool_)
        if (usual := abs(own[apart]).mean()) < _LEAST_CORRELATION:
            break
        loadings = _loadings(own)
        misfit = np.square(own - np.outer(loadings, loadings))[apart].mean() ** 0.5
        if misfit > np.hypot(_MOST_MISFIT * usual, columns.error):
            break
        weakest = int(abs(loadings).argmin())
        if abs(loadings[weakest]) >= _LEAST_LOADING:
            failures = _failures(columns, graph, members, loadings)
            gone = _vanishing(columns, graph, members, loadings)
            few = failures.sum() / 2 <= (len(members) - _FEWEST) * len(members) / 10
            if few and gone.sum() <= _MOST_VANISHING * apart.sum():
                return members
            weakest = int((failures + gone).argmax())
        members = members[:weakest] + members[weakest + 1 :]
    return []


def _loadings(correlations: Floats) -> Floats:
    """Of one factor, by least squares off the diagonal."""
    reduced, loadings = correlations.copy(), correlations[abs(correlations).sum(axis=0).argmax()]
    for _ in range(30):
        pulled = reduced @ loadings
        size = np.linalg.norm(pulled) / np.linalg.norm(loadings)
        loadings = pulled * size**0.5 / np.linalg.norm(pulled)
        np.fill_diagonal(reduced, np.minimum(loadings**2, 1))
    return np.asarray(loadings)


def _vanishing(columns: "_Columns", graph: Graph, members: list[int], loadings: Floats) -> Floats:
    """For each member, how many links that a trait would show are not in the data.

    A link is gone given the other members or, if it has no arc, given the parents of its ends.
    A missing arc alone is no evidence: the search may have stopped early or at its limit.
    """
    implied = np.outer(loadings, loadings).clip(-0.99, 0.99)
    np.fill_diagonal(implied, 1)
    signs = np.sign(implied)

    def partials(matrix: Floats) -> Floats:
        inverse = np.linalg.pinv(matrix, hermitian=True)
        return np.asarray(
            -signs * inverse / np.sqrt(abs(np.outer(inverse.diagonal(), inverse.diagonal())))
        )

    seen = partials(columns.correlations[np.ix_(members, members)])
    expected = np.triu(partials(implied) > _PLAIN * columns.error, 1)
    for one, other in np.argwhere(expected):
        pair = [members[one], members[other]]
        names = {columns.names[member] for member in pair}
        parents = {parent for name in names for parent in graph.parents[name]}
        if parents.isdisjoint(names):
            given = np.vstack([columns.one, *map(columns.block, sorted(parents))])
            left = _correlations(_less(columns.scores[pair], given))[0, 1] * signs[one, other]
            seen[one, other] = min(seen[one, other], left)
    gone = expected & (seen < _FAINT * columns.error)
    return np.asarray((gone | gone.T).sum(axis=1), np.float64)


def _failures(columns: "_Columns", graph: Graph, members: list[int], loadings: Floats) -> Floats:
    """For each member, with how many its link is explained by their neighbours and by a hub.

    A hub is a third member, or the two that have the most arcs to the others.
    """
    names = [columns.names[member] for member in members]
    around = {one for name in names for one in (*graph.parents[name], *graph.children[name])}
    around.update(*(columns.table.background.get(name, ()) for name in names))
    outside = [columns.block(name) for name in sorted(around - {*names})]
    hubs = [[int(hub)] for hub in np.argsort(-abs(loadings))[:_MOST_HUBS]]
    if len(names) >= _FEWEST + 2:
        arcs = [len({*graph.parents[n], *graph.children[n]}.intersection(names)) for n in names]
        hubs.append(np.argsort(arcs, kind="stable")[-2:].tolist())
    blocks = [np.vstack([columns.block(names[one]) for one in hub]) for hub in hubs]
    left = _less(np.vstack([columns.scores[members], *blocks]), np.vstack([columns.one, *outside]))
    own, *blocks = np.split(left, np.cumsum([len(members), *map(len, blocks[:-1])]))
    failed = np.zeros((len(members), len(members)), np.bool_)
    for hub, block in zip(hubs, blocks, strict=True):
        partial = _correlations(_less(own, block)) * np.sign(np.outer(loadings, loadings))
        partial[hub] = partial[:, hub] = 1
        failed |= partial < max(_LEAST_PARTIAL, 2 * columns.error)
    return np.asarray(failed.sum(axis=1), np.float64)


class _Columns:
    """Centred, times the root of the weights, and 0 in gaps. Arrays have the rows last."""

    def __init__(self, table: Table, names: list[str]) -> None:
        self.table, self.names = table, names
        wanted = max(min(_MOST_ROWS, _MOST_CELLS // len(names)), 1000)
        self._rows = np.flatnonzero(evenly(table.rows, wanted))
        weights = np.ones(len(self._rows)) if table.weights is None else table.weights[self._rows]
        self._weights, self.one = weights, np.sqrt(weights)[None]
        self.error = float(weights.sum() if table.has_counts else len(weights)) ** -0.5
        self.scores = np.array([self._normal(name) for name in names]) * self.one

    @cached_property
    def correlations(self) -> Floats:
        return _correlations(self.scores)

    def block(self, name: str) -> Floats:
        """All that the variable could explain: by its states, or by a cubic in its ranks."""
        if name in self.table.numbers:
            return np.asarray(self._normal(name) ** np.arange(1, 4)[:, None] * self.one)
        codes = self._codes(name)
        return np.asarray((codes == np.unique(codes)[1:, None]) * self.one)

    def _codes(self, name: str) -> NDArray[np.uint8]:
        return np.asarray(self.table.codes[self.table.index[name], self._rows])

    def _normal(self, name: str) -> Floats:
        codes = self._codes(name)
        seen, scores = (codes != GAP) & (self._weights > 0), np.zeros(len(codes))
        if seen.any():
            cells = self.table.numbers[name][self._rows] if name in self.table.numbers else codes
            own = normal_scores(cells[seen], self._weights[seen])
            scores[seen] = own - np.average(own, weights=self._weights[seen])
        return scores


def _less(columns: Floats, given: Floats) -> Floats:
    slopes = np.linalg.lstsq(given @ given.T, given @ columns.T, rcond=1e-10)[0]
    return np.asarray(columns - slopes.T @ given)


def _correlations(columns: Floats) -> Floats:
    products = columns @ columns.T
    sizes = np.sqrt(products.diagonal()) + 1e-6
    return np.asarray(products / np.outer(sizes, sizes))
