"""The metrics and K2 as the textbooks write them, on columns of text. Slow, and easy to check."""

from collections import Counter, defaultdict
from math import exp, lgamma, log, prod


def contingency(columns, child, parents, weights=None):
    """For each combination of the parents that occurs, the weight of each state of the child."""
    rows = defaultdict(Counter)
    for row, state in enumerate(columns[child]):
        weight = 1 if weights is None else weights[row]
        if weight:
            rows[tuple(columns[parent][row] for parent in parents)][state] += weight
    return list(rows.values())


def log_likelihood(rows):
    return sum(n * log(n / row.total()) for row in rows for n in row.values())


def dirichlet(rows, prior):
    """The marginal likelihood under a prior of `prior[state]` cases in each cell."""
    total = sum(prior.values())
    return sum(
        lgamma(total)
        - lgamma(total + row.total())
        + sum(lgamma(prior[state] + n) - lgamma(prior[state]) for state, n in row.items())
        for row in rows
    )


def family_score(columns, child, parents, metric, ess=1, weights=None):
    """A weight of 0 leaves a row out, as an intervention on the child does."""
    rows = contingency(columns, child, parents, weights)
    states, combinations = set(columns[child]), prod(len(set(columns[name])) for name in parents)
    return FORMULAS[metric](rows, states, combinations, ess)


def cases(rows):
    return sum(row.total() for row in rows)


def bayes(rows, states, combinations, _ess):
    frequencies = sum(rows, Counter(states))
    size, total = len(states), cases(rows)
    scores = [dirichlet(rows, dict.fromkeys(states, a)) for a in (0.01, 0.05, 0.2, 0.5, 1, 3, 1e5)]
    for strength in 0.03, 0.1, 0.3, 1, 3, 10, 30, 100, 300:
        prior = {state: strength * n / frequencies.total() for state, n in frequencies.items()}
        worth = total and 1 / (1 / total + 1 / (combinations * (strength + 1)))
        scores.append(dirichlet(rows, prior) - (size - 1) / 2 * log(1 + worth / size))
    return max(scores) + log(sum(exp(score - max(scores)) for score in scores) / len(scores))


FORMULAS = {
    "bayes": bayes,
    "flexible": bayes,
    "aic": lambda rows, states, q, ess: log_likelihood(rows) - q * (len(states) - 1),
    "bic": lambda rows, states, q, ess: (
        log_likelihood(rows) - q * (len(states) - 1) * log(max(cases(rows), 1)) / 2
    ),
    "k2": lambda rows, states, q, ess: dirichlet(rows, dict.fromkeys(states, 1)),
    "bdeu": lambda rows, states, q, ess: dirichlet(
        rows, dict.fromkeys(states, ess / q / len(states))
    ),
}


def score(columns, arcs, metric, ess=1):
    return sum(
        family_score(columns, name, [tail for tail, head in arcs if head == name], metric, ess)
        for name in columns
    )


def k2(columns, ordering, metric, max_parents):
    """A tie goes to the leftmost column."""
    arcs = []
    for place, child in enumerate(ordering):
        parents, unused = [], [name for name in columns if name in ordering[:place]]
        while unused and len(parents) < max_parents:
            now = family_score(columns, child, parents, metric)
            gains = [family_score(columns, child, [*parents, n], metric) - now for n in unused]
            if max(gains) <= 1e-9:
                break
            parents.append(unused.pop([gain >= max(gains) - 1e-9 for gain in gains].index(True)))
        arcs += [(parent, child) for parent in parents]
    return arcs
