"""An experiment's runs on this machine's cores, without a server."""

import os
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

from antecede.core.network import Network
from antecede.core.result import compare_with, summarise
from antecede.core.scoring import Scorer
from antecede.core.search import search
from antecede.core.table import Table
from antecede.services.experiments.summary import Outcome
from antecede.services.groups import Member

# Each thread has a family cache, and between kernels they all need the interpreter.
MAX_THREADS = 8


def run_locally(
    table: Table, reference: Network, members: Sequence[Member], stop: threading.Event
) -> Iterator[Outcome]:
    """The members share a metric. Once `stop` is set, those that have not finished are left out."""
    own = threading.local()

    def run(member: Member) -> Outcome | None:
        if stop.is_set():
            return None
        if not hasattr(own, "scorer"):
            own.scorer = Scorer(table, member.settings.scoring)
        *_, last = search(own.scorer, member.settings, stop)
        if last.stop_reason == "requested":
            return None
        arcs = summarise(table, member.settings, last).arcs
        return Outcome(
            cell=member.cell or 0,
            repeat=member.repeat or 0,
            score=last.score,
            evaluations=last.evaluations,
            factor_evaluations=last.factor_evaluations,
            seconds=last.seconds,
            arcs=len(arcs),
            comparison=compare_with(own.scorer, arcs, reference).model_dump(),
        )

    with ThreadPoolExecutor(min(os.cpu_count() or 1, MAX_THREADS)) as pool:
        yield from filter(None, pool.map(run, members))
