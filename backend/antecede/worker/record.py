"""Everything that an attempt writes to its run, each write guarded by its claim."""

import logging
import time
from collections.abc import Callable, Sequence
from typing import TypeVar

from sqlalchemy.exc import InterfaceError, InternalError, OperationalError
from sqlalchemy.orm import Session

from antecede.core.result import Result
from antecede.core.search import Snapshot
from antecede.store import queue
from antecede.store.database import Sessions
from antecede.store.events import add_event

log = logging.getLogger(__name__)
Answer = TypeVar("Answer")

_OUTAGES = (OperationalError, InternalError, InterfaceError)
_COPIED = ("score", "evaluations", "factor_evaluations", "seconds", "stop_reason", "comparison")


class RunRecord:
    def __init__(self, sessions: Sessions, claim: queue.Claim) -> None:
        self._sessions = sessions
        self._claim = claim
        self._event_count = claim.event_count

    def write(
        self, snapshots: Sequence[Snapshot] = (), result: Result | None = None, **columns: object
    ) -> bool | None:
        """One transaction, and a heartbeat. Answers as `queue.write_claimed` does."""
        if result:
            stored = result.model_dump(mode="json")
            columns |= {name: stored[name] for name in _COPIED}
            columns |= {"result": stored, "arc_count": len(result.arcs)}
        number = self._event_count + bool(snapshots)

        def write(session: Session) -> bool | None:
            answer = queue.write_claimed(session, self._claim, event_count=number, **columns)
            if snapshots and answer is not None:
                add_event(session, self._claim.run_id, number, list(snapshots))
            return answer

        answer = self.patiently(write)
        self._event_count = number
        return answer

    def patiently(self, work: Callable[[Session], Answer]) -> Answer:
        """One transaction, tried until the database answers."""
        told = False
        while True:
            try:
                with self._sessions.begin() as session:
                    return work(session)
            except _OUTAGES as error:
                if not told:
                    log.warning(
                        "Run %s: waits for the database: %s", self._claim.run_id, error.orig
                    )
                    told = True
                time.sleep(0.5)
