"""Jobs that several threads do at once, with the result of doing them one after another.

Each job runs on a fork of the search. The search takes over their counts and networks in the order
in which they were given, so budgets, targets and replays mean the same on any number of threads.
"""

import threading
import time
from collections import deque
from collections.abc import Callable, Generator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from queue import Empty, SimpleQueue
from typing import Generic, NamedTuple, Self, TypeVar, cast

from antecede import cores
from antecede.kernels.compiler import work_clock
from antecede.search.context import Describe, Search, Standing, View

Value = TypeVar("Value")

# It yields after each slice, and reads nothing but its fork and what it was made with.
Job = Callable[[Search], Generator[Describe, None, Value]]

_ALONE_SECONDS = 0.02  # a shorter search is over before threads would pay
_SLICE_SECONDS = 0.03
_SLICE_GROWTH = 4
_MOST_THREADS = 32


class _Report(NamedTuple):
    standing: Standing
    view: View


@dataclass(eq=False)
class _Turn(Generic[Value]):
    job: Job[Value]
    seed: int
    # From its thread. The last is the exception that ended it, which holds its value.
    reports: SimpleQueue[_Report | BaseException] = field(default_factory=SimpleQueue)


class Crew(Generic[Value]):
    """Give it jobs, and take their values in the same order."""

    def __init__(self, search: Search) -> None:
        self._search = search
        self._clock = work_clock()
        self._hiring_from = self._clock() + _ALONE_SECONDS
        self._given: deque[_Turn[Value]] = deque()
        self._foreseen: dict[Job[Value], _Turn[Value]] = {}
        self._view = View()
        self._pool: ThreadPoolExecutor | None = None
        self._lock = threading.Lock()  # for all below
        self._unstarted: deque[_Turn[Value]] = deque()
        self._idle_scorers = [search.scorer]
        self._forks: list[Search] = []
        self._working = self._allowed = 0
        self._dismissed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._dismiss()

    def __len__(self) -> int:
        return len(self._given)

    def give(self, job: Job[Value]) -> None:
        self._given.append(self._foreseen.pop(job) if job in self._foreseen else self._queue(job))

    def foresee(self, job: Job[Value]) -> None:
        """A spare thread may start on this job, which counts only if it is given later."""
        self._foreseen[job] = self._queue(job)

    def _queue(self, job: Job[Value]) -> _Turn[Value]:
        turn = _Turn(job, int(self._search.rng.integers(2**63)))
        if not self._dismissed:
            self._unstarted.append(turn)
        return turn

    def take(self) -> Generator[Describe, None, Value]:
        """Follow the oldest job to its end."""
        search, before = self._search, self._search.standing()
        turn = self._given.popleft()
        if not self._pool and not self._dismissed:
            self._unstarted.remove(turn)
        while self._pool:
            self._hire()
            try:
                report = turn.reports.get(timeout=_SLICE_SECONDS)
            except Empty:
                report = None
            if isinstance(report, StopIteration):
                return cast(Value, report.value)
            if isinstance(report, BaseException):
                raise report
            if report and search.would_end(before, report.standing):
                self._dismiss()  # and do the job again here, to end at the very evaluation
                break
            if report:
                search.follow(before, report.standing)
                self._view = report.view
            yield lambda: self._view
        self._idle_scorers, self._working = [], 1  # No other thread works now.
        value = yield from self._do_here(turn, before)
        with self._lock:
            self._idle_scorers.append(search.scorer)
            self._working -= 1
        return value

    def _do_here(self, turn: _Turn[Value], before: Standing) -> Generator[Describe, None, Value]:
        search = self._search
        fork = search.fork(search.scorer, turn.seed)
        steps, describe = turn.job(fork), cast(Describe, View)
        while True:
            self._hire()
            fork.take_limits(search, before)
            try:
                while not fork.paused:
                    describe = next(steps)
            except StopIteration as end:
                search.follow(before, fork.standing())
                yield describe
                return cast(Value, end.value)
            search.follow(before, fork.standing())
            yield describe

    def _hire(self) -> None:
        """The cores allowed can change while a search runs."""
        if self._clock() < self._hiring_from:
            return
        with self._lock:
            self._allowed = cores.allowed()
            for _ in range(min(self._allowed - self._working, len(self._unstarted))):
                self._pool = self._pool or ThreadPoolExecutor(_MOST_THREADS, "search")
                self._working += 1
                self._pool.submit(self._work)

    def _work(self) -> None:
        """Do one job after another, until none waits or too many threads work."""
        while True:
            with self._lock:
                if not self._unstarted or self._working > self._allowed:
                    self._working -= 1
                    return
                turn = self._unstarted.popleft()
            try:
                self._do_in_thread(turn)
            except BaseException as end:
                turn.reports.put(end)

    def _do_in_thread(self, turn: _Turn[Value]) -> None:
        with self._lock:
            scorer = self._idle_scorers.pop() if self._idle_scorers else self._search.scorer.twin()
        fork = self._search.fork(scorer, turn.seed)
        with self._lock:
            self._forks.append(fork)
        steps, describe, length = turn.job(fork), cast(Describe, View), _SLICE_GROWTH
        try:
            while not self._dismissed:
                fork.tally.pause_at, began = fork.tally.evaluations + length, time.perf_counter()
                try:
                    while not fork.paused:
                        describe = next(steps)
                finally:
                    turn.reports.put(_Report(fork.standing(), describe()))
                quick = (time.perf_counter() - began) * _SLICE_GROWTH < _SLICE_SECONDS
                length *= _SLICE_GROWTH if quick else 1
        finally:
            with self._lock:
                self._forks.remove(fork)
                self._idle_scorers.append(scorer)

    def _dismiss(self) -> None:
        with self._lock:
            self._dismissed = True
            self._unstarted.clear()
            for fork in self._forks:
                fork.tally.pause_at, fork.scorer.objective.halted = 0, True
        if self._pool:
            self._pool.shutdown()
            self._pool, self._search.scorer.objective.halted = None, False
