"""Which walk reheats next, and when to stop.

One walk leads, and gets all the work for as long as it gains. When it stalls, others start afresh
and try to match it. The search has converged when several have found equally good networks alone.
"""

import math
from collections import deque
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, Self

from pydantic import Field

from antecede.search.algorithm import Algorithm, OrderingOptions
from antecede.search.anneal.effort import Effort
from antecede.search.anneal.graft import Candidate, graft
from antecede.search.anneal.reheat import Outcome, finish, reheat
from antecede.search.context import Search, Steps
from antecede.search.crew import Crew, Job
from antecede.search.snapshot import Phase

ANNEALING = Phase(name="anneal", title="Annealing", wanders=True)

# Averaging evens out the last small gains that a full-length search would add to each resample.
_RESAMPLE_EFFORT = 0.1
# Reheats under way at once, on any number of cores. With more, each knows less of the others.
_EARLY_REHEATS, _REHEATS = 2, 4
_EARLY_SWEEPS = 20
# `benchmarks.stopping` and `benchmarks.targets` show what a change in the constants below does.
_CHALLENGERS = 3  # One that agrees rests, and another starts.
# So many walks must agree, after this share of the effort. A search with an arc cost is after the
# true graph, to which the last few points of score add nothing.
_EVIDENCE = {3: 0.75}
_EVIDENCE_WITH_ARC_COST = {3: 0.05, 2: 0.15}
# On a tall table the first counting uses up that share, when two walks may still agree by luck.
_LEAST_SWEEPS = 50
_CHALLENGE = 2  # sweeps that the challengers get for each that the leader makes in vain
_SAME_SCORE = 1e-3
_SAME_SHARE_OF_ARC = 0.5
_FIRST_SWEEPS = 3
_LEADER_GROWTH, _CHALLENGER_GROWTH = 1.4, 1.5
# Where a sweep takes this share of the effort, the second core's first walk is too much to lose.
_COSTLY_SWEEP = 0.04
_STALL = 10  # the leader's sweeps in vain, after which it tries pairs and is challenged
_PAIRS_GROWTH = 8
_FRESH_WALK = partial(reheat, None, _FIRST_SWEEPS, 0)


class AnnealOptions(OrderingOptions):
    effort: float = Field(
        1,
        ge=0.01,
        le=10_000,
        title="Effort",
        description="Multiplies how long the search goes on before it stops by itself.",
    )

    def for_resample(self) -> Self:
        effort = min(self.effort, _RESAMPLE_EFFORT * max(self.effort, 1))
        return super().for_resample().model_copy(update={"effort": effort})


@dataclass(eq=False)
class _Walk:
    growth: float
    network: Candidate | None = None
    score_alone: float = -math.inf  # the best that it has found without another's help
    sweeps: float = _FIRST_SWEEPS  # of its next reheat
    given: int = 0  # sweeps so far


class _Reheat(NamedTuple):
    walk: _Walk
    sweeps: int


class _Schedule:
    """Its choices rest only on the outcomes taken so far, which come in the order given."""

    def __init__(self, search: Search, effort: float) -> None:
        self._search = search
        self.effort = Effort(search, effort)
        self.leader = _Walk(_LEADER_GROWTH)
        self._challengers = [_Walk(_CHALLENGER_GROWTH) for _ in range(_CHALLENGERS)]
        arc_cost = search.scorer.scoring.arc_cost
        self._evidence = _EVIDENCE_WITH_ARC_COST if arc_cost else _EVIDENCE
        self._tolerance = max(_SAME_SHARE_OF_ARC * arc_cost, _SAME_SCORE)
        self._under_way: deque[_Reheat] = deque()
        self._credit = 0  # the sweeps that challengers may make
        self._needed = 0  # the leader's sweeps up to its last gain
        self._pairs_due = 0.0

    @property
    def room(self) -> int:
        """How many reheats may be under way. The first ones gain most from each other."""
        if not self.leader.network:
            return 1
        return _EARLY_REHEATS if self.effort.sweeps < _EARLY_SWEEPS else _REHEATS

    def next_job(self) -> Job[Outcome]:
        walk, tries = self._next_walk(), 0
        waiting = sum(each.sweeps for each in self._under_way)
        sweeps = max(math.ceil(min(walk.sweeps, self.effort.affordable(waiting))), _FIRST_SWEEPS)
        if walk is not self.leader:
            self._credit -= sweeps
        elif self.effort.in_vain >= _STALL and sweeps >= self._pairs_due:
            tries, self._pairs_due = self.effort.pair_tries, _PAIRS_GROWTH * sweeps
        walk.sweeps, walk.given = max(sweeps * walk.growth, walk.sweeps), walk.given + sweeps
        self._under_way.append(_Reheat(walk, sweeps))
        if walk.network or walk is self.leader:
            return partial(reheat, walk.network or self._search.start, sweeps, tries)
        return _FRESH_WALK

    def _next_walk(self) -> _Walk:
        first = self._challengers[0]
        if not first.given and self.effort.share > _COSTLY_SWEEP * self.effort.sweeps:
            return first
        busy = [each.walk for each in self._under_way]
        free = [w for w in self._challengers if w not in busy and self._may_catch_up(w)]
        if free and self._credit > 0 and self._pairs_due:
            return min(free, key=lambda walk: walk.given)
        return self.leader

    def _may_catch_up(self, walk: _Walk) -> bool:
        """One that cannot afford the sweeps that the leader needed only takes work from it."""
        return not self._agrees(walk) and self._needed - walk.given <= self.effort.affordable(0)

    def take(self, outcome: Outcome) -> None:
        (walk, sweeps), leader = self._under_way.popleft(), self.leader
        before = leader.network.score if leader.network else -math.inf
        walk.network = graft(outcome.network, walk.network or outcome.network)
        if walk is not leader:
            leader.network = graft(leader.network or walk.network, walk.network)
        assert leader.network
        gain = leader.network.score - before
        if walk is not leader or gain > self._tolerance or self._agrees(leader):
            walk.score_alone = walk.network.score
        if sum(not self._agrees(each) for each in self._challengers) < _CHALLENGERS:
            self._challengers.append(_Walk(_CHALLENGER_GROWTH))
        if walk is leader and gain <= self._tolerance:
            self._credit += _CHALLENGE * sweeps
        elif walk is leader:
            self._needed = leader.given - sum(n for one, n in self._under_way if one is leader)
        self.effort.add(outcome.work, sweeps, gain if gain > self._tolerance else 0, walk is leader)

    def _agrees(self, walk: _Walk) -> bool:
        best = self.leader.network
        return best is not None and walk.score_alone >= best.score - self._tolerance

    @property
    def agreed(self) -> bool:
        if self.effort.sweeps < _LEAST_SWEEPS:
            return False
        agreeing = sum(map(self._agrees, [self.leader, *self._challengers]))
        share = self.effort.share
        return any(agreeing >= walks and share >= due for walks, due in self._evidence.items())


def anneal(search: Search, options: AnnealOptions) -> Steps:
    """Ends as `converged` if independent walks agree, and as `completed` if its effort is spent."""
    search.phase = ANNEALING
    schedule = _Schedule(search, options.effort)
    with Crew[Outcome](search) as crew:
        crew.foresee(_FRESH_WALK)  # for a second core, while the leader makes its first network
        while not (schedule.agreed or schedule.effort.spent):
            while len(crew) < schedule.room:
                crew.give(schedule.next_job())
            schedule.take((yield from crew.take()))
    assert schedule.leader.network
    with Crew[Outcome](search) as crew:
        crew.give(partial(finish, schedule.leader.network))
        yield from crew.take()
    return "converged" if schedule.agreed else "completed"


ANNEAL = Algorithm(
    "anneal",
    "Annealing",
    "Slides variables through the ordering at a falling temperature, and reheats.",
    AnnealOptions,
    anneal,
    (ANNEALING,),
)
