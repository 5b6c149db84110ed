"""One try at one run. The search has this thread; a second one writes and listens."""

import logging
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from sqlalchemy.exc import InterfaceError, InternalError, OperationalError
from sqlalchemy.orm import Session

from antecede.config import Config
from antecede.core.errors import InputError
from antecede.core.network import Network
from antecede.core.result import Result, summarise
from antecede.core.search import Settings, Snapshot, search
from antecede.core.table import Table
from antecede.formats.tables import unpack
from antecede.services.datasets import note_texts, paired_reference
from antecede.services.learning import complete
from antecede.services.runs import searched_table
from antecede.services.scorers import borrow_scorer
from antecede.store import queue
from antecede.store.database import NotFoundError, Sessions, find
from antecede.store.events import add_event, read_snapshots
from antecede.store.models import Priority, Run, utc_now
from antecede.worker.trail import COARSE, FINE, Trail

log = logging.getLogger(__name__)
T = TypeVar("T")

_OUTAGES = (OperationalError, InternalError, InterfaceError)
_PATIENCE_SECONDS = 1.0


@dataclass(frozen=True)
class _Job:
    table: Table
    settings: Settings
    notes: list[str]
    reference: Network | None
    held_out: Table | None


class Attempt:
    def __init__(self, sessions: Sessions, config: Config, claim: queue.Claim) -> None:
        self.claim = claim
        self.successor: queue.Claim | None = None
        """A single run that this group run made way for, already claimed."""
        self._sessions = sessions
        self._config = config
        self._single = claim.priority == Priority.SINGLE
        self._job: _Job | None = None
        self._trail = Trail(FINE)
        self._snapshots: list[Snapshot] = []
        self._written = 0
        self._event_count = 0
        self._shown: Snapshot | None = None
        self._stop = threading.Event()
        self._done = threading.Event()
        self._out_of_time = False
        self._rival: tuple[list[str], float] = ([], 0.0)

    def run(self) -> None:
        run_id = self.claim.run_id
        log.log(self._log_level, "Run %s: started, attempt %d", run_id, self.claim.attempt)
        reporter = threading.Thread(target=self._report, name="reporter", daemon=True)
        reporter.start()
        try:
            ending = self._search()
        except (InputError, NotFoundError) as error:
            ending = {"status": "failed", "error": str(error)}
        except Exception as error:
            log.exception("Run %s: the search failed", run_id)
            cause = (
                "ran out of memory" if isinstance(error, MemoryError) else "hit a fault of its own"
            )
            ending = {
                "status": "failed",
                "error": f"The search {cause}. The worker's log has more.",
            }
        finally:
            self._done.set()
            reporter.join()
        if self.successor and ending["status"] == "stopped":
            self._patiently(lambda session: queue.release(session, self.claim))
            log.info("Run %s: makes way for run %s", run_id, self.successor.run_id)
        elif self._write({**ending, "ended_at": utc_now()}) is None:
            log.warning("Run %s: dropped, as it was deleted or given to another worker", run_id)
        else:
            log.log(self._log_level, "Run %s: %s", run_id, ending["status"])

    @property
    def _log_level(self) -> int:
        return logging.INFO if self._single or self.claim.attempt > 1 else logging.DEBUG

    def _load(self, session: Session) -> _Job:
        run = find(session, Run, self.claim.run_id)
        stored = read_snapshots(session, run.id) if run.event_count else []
        self._trail = Trail(FINE if self._single else COARSE, stored)
        self._shown = self._trail.latest
        self._snapshots, self._written, self._event_count = stored, len(stored), run.event_count
        table, settings = searched_table(session, run), Settings.model_validate(run.settings)
        if run.bootstrap_id:
            return _Job(table, settings, [], None, None)
        packed = run.preparation.packed_held_out
        held_out = unpack(packed) if packed else None
        reference = paired_reference(run.dataset, table)
        return _Job(table, settings, note_texts(run.preparation), reference, held_out)

    def _search(self) -> dict[str, object]:
        job = self._job = self._patiently(self._load)
        with borrow_scorer(job.table, job.settings.metric, job.settings.ess) as scorer:
            for snapshot in search(scorer, job.settings, self._stop):
                if snapshot.stop_reason == "requested":
                    if self.successor:
                        return {"status": "stopped"}
                    if self._out_of_time:
                        snapshot = snapshot.model_copy(update={"stop_reason": "time"})
                if kept := self._trail.offer(snapshot):
                    self._snapshots.append(kept)
            assert self._trail.latest is not None
            result = summarise(job.table, job.settings, self._trail.latest, job.notes)
            result = complete(scorer, result, job.reference, job.held_out)
        ending = _columns(result)
        ending["status"] = "stopped" if result.stop_reason == "requested" else "finished"
        if self.claim.priority == Priority.EXPERIMENT:
            ending["curve"] = [
                [point.evaluations, point.factor_evaluations, point.seconds, point.score]
                for point in self._snapshots
            ]
        return ending

    def _report(self) -> None:
        """Heartbeats go on during a long kernel, and a slow database never slows the search."""
        started = time.monotonic()
        while not self._done.wait(self._interval(time.monotonic() - started)):
            if time.monotonic() - started > self._config.max_run_seconds:
                self._out_of_time = True
                self._stop.set()
            stop_requested = self._write({})
            if stop_requested is None or stop_requested:
                self._stop.set()
            elif not self._single and not self._stop.is_set():
                self.successor = self._patiently(self._claim_neglected_single)
                if self.successor:
                    self._stop.set()

    def _interval(self, elapsed: float) -> float:
        if not self._single:
            return 0.5
        return 0.1 if elapsed < 3 else 0.25

    def _claim_neglected_single(self, session: Session) -> queue.Claim | None:
        """Waits a little first, since an idle worker can take it without losing any work."""
        waiting = queue.next_in_turn(session, 1, Run.priority == Priority.SINGLE)
        if waiting != self._rival[0]:
            self._rival = (waiting, time.monotonic())
        if waiting and time.monotonic() - self._rival[1] >= _PATIENCE_SECONDS:
            return queue.claim_next(session, singles_only=True)
        return None

    def _write(self, values: dict[str, object]) -> bool | None:
        """Stores `values` with all progress so far. Answers as `queue.write_claimed` does."""
        # The last snapshot is held back, to be stored together with the run's end.
        job = self._job
        batch = self._snapshots[self._written :] if job else []
        if batch and batch[-1].stop_reason and not values:
            batch.pop()
        latest = self._trail.latest
        if job and latest and latest is not self._shown and "result" not in values:
            values = {**_columns(summarise(job.table, job.settings, latest, job.notes)), **values}
        number = self._event_count + 1
        if batch:
            values = {**values, "event_count": number}

        def write(session: Session) -> bool | None:
            answer = queue.write_claimed(session, self.claim, **values)
            if batch and answer is not None:
                add_event(session, self.claim.run_id, number, batch)
            return answer

        answer = self._patiently(write)
        if job:
            self._shown = latest
        if batch:
            self._written += len(batch)
            self._event_count = number
        return answer

    def _patiently(self, work: Callable[[Session], T]) -> T:
        """One transaction, tried until the database answers."""
        while True:
            try:
                with self._sessions.begin() as session:
                    return work(session)
            except _OUTAGES as error:
                log.warning("Run %s: waits for the database: %s", self.claim.run_id, error.orig)
                time.sleep(self._config.heartbeat_seconds)


def _columns(result: Result) -> dict[str, object]:
    stored = result.model_dump(mode="json")
    copied = ("score", "evaluations", "factor_evaluations", "seconds", "stop_reason", "comparison")
    return {"result": stored, "arc_count": len(result.arcs)} | {
        name: stored[name] for name in copied
    }
