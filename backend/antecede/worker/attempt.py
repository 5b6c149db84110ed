"""One try at one run. The search has this thread; a second one reports and listens."""

import logging
import threading
import time
from concurrent.futures import ThreadPoolExecutor

from sqlalchemy.orm import Session

from antecede.config import Config
from antecede.core.errors import InputError
from antecede.core.result import Result
from antecede.core.search import Snapshot, search
from antecede.services.learning import complete
from antecede.services.scorers import borrow_scorer
from antecede.store import queue
from antecede.store.database import NotFoundError, Sessions
from antecede.store.models import Priority, Run, utc_now
from antecede.worker.job import Job, load_job
from antecede.worker.record import RunRecord

log = logging.getLogger(__name__)

_PATIENCE_SECONDS = 1.0


class Attempt:
    """A run of a group makes way for a neglected single run, which it claims as `successor`."""

    def __init__(self, sessions: Sessions, config: Config, claim: queue.Claim) -> None:
        self.claim = claim
        self.successor: queue.Claim | None = None
        self._record = RunRecord(sessions, claim)
        self._single = claim.priority == Priority.SINGLE
        self._log_level = logging.INFO if self._single or claim.attempt > 1 else logging.DEBUG
        self._started = time.monotonic()
        self._deadline = self._started + config.max_run_seconds
        self._job: Job | None = None
        self._stop = threading.Event()
        self._done = threading.Event()
        self._first_in_line: tuple[list[str], float] = ([], 0.0)

    def run(self) -> None:
        run_id = self.claim.run_id
        log.log(self._log_level, "Run %s: started, attempt %d", run_id, self.claim.attempt)
        try:
            result = self._search_and_report()
        except (InputError, NotFoundError) as error:
            self._fail(str(error))
        except MemoryError:
            self._fail("The search ran out of memory. Try fewer variables or parents.")
        except Exception:
            log.exception("Run %s: the search failed", run_id)
            self._fail("The search hit a fault of its own. The worker's log has the details.")
        else:
            if result.stop_reason != "requested":
                self._end("finished", result)
            elif self.successor:
                self._record.patiently(lambda session: queue.release(session, self.claim))
                log.info("Run %s: makes way for run %s", run_id, self.successor.run_id)
            else:
                self._end("stopped", result)

    def _search_and_report(self) -> Result:
        with ThreadPoolExecutor(1, "reporter") as pool:
            reporting = pool.submit(self._report)
            reporting.add_done_callback(lambda _: self._stop.set())
            try:
                result = self._search()
            finally:
                self._done.set()
        reporting.result()
        return result

    def _search(self) -> Result:
        job = self._record.patiently(lambda session: load_job(session, self.claim.run_id))
        self._job = job
        with borrow_scorer(job.table, job.settings.scoring) as scorer:
            for snapshot in search(scorer, job.settings, self._stop):
                if snapshot.stop_reason == "requested" and time.monotonic() > self._deadline:
                    snapshot = snapshot.model_copy(update={"stop_reason": "time"})
                job.trail.offer(snapshot)
            assert job.trail.latest is not None
            return complete(scorer, job.summarise(job.trail.latest), job.reference, job.held_out)

    def _report(self) -> None:
        """Heartbeats go on during a long kernel, and a slow database never slows the search."""
        shown: Snapshot | None = None
        while not self._done.wait(self._interval()):
            snapshots, result = [], None
            if job := self._job:
                snapshots, latest = job.trail.take_new(with_end=False), job.trail.latest
                if latest and latest is not shown and not latest.stop_reason:
                    shown, result = latest, job.summarise(latest)
            stop_requested = self._record.write(snapshots, result)
            if stop_requested is None or stop_requested or time.monotonic() > self._deadline:
                self._stop.set()
            elif not self._single and not self._stop.is_set():
                self.successor = self._record.patiently(self._claim_neglected_single)
                if self.successor:
                    self._stop.set()

    def _interval(self) -> float:
        if not self._single:
            return 0.5
        return 0.1 if time.monotonic() - self._started < 3 else 0.25

    def _claim_neglected_single(self, session: Session) -> queue.Claim | None:
        """Waits a little first, since an idle worker can take it without losing any work."""
        first = queue.next_in_turn(session, 1, Run.priority == Priority.SINGLE)
        if first != self._first_in_line[0]:
            self._first_in_line = (first, time.monotonic())
        if first and time.monotonic() - self._first_in_line[1] >= _PATIENCE_SECONDS:
            return queue.claim_next(session, singles_only=True)
        return None

    def _fail(self, reason: str) -> None:
        log.warning("Run %s: %s", self.claim.run_id, reason)
        job = self._job
        best = job.summarise(job.trail.latest) if job and job.trail.latest else None
        self._end("failed", best, reason)

    def _end(self, status: str, result: Result | None, error: str | None = None) -> None:
        snapshots, curve = [], None
        if job := self._job:
            snapshots = job.trail.take_new(with_end=True)
            curve = job.trail.curve() if self.claim.priority == Priority.EXPERIMENT else None
        held = self._record.write(
            snapshots, result, status=status, error=error, curve=curve, ended_at=utc_now()
        )
        run_id = self.claim.run_id
        if held is None:
            log.warning("Run %s: dropped, as it was deleted or given to another worker", run_id)
        else:
            log.log(self._log_level, "Run %s: %s", run_id, status)
