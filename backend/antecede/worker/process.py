"""The life of a worker: a Celery consumer that runs one search at a time."""

import logging
import os
import socket
import sys
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress

from filelock import FileLock
from kombu.transport.sqlalchemy import Transport as SqliteTransport
from sqlalchemy import Engine
from sqlalchemy.exc import SQLAlchemyError

from antecede.config import Config
from antecede.core.machine_code import CACHE_FOLDER
from antecede.core.search import kernels_compiled, load_kernels
from antecede.services.broker import TASK, Broker
from antecede.store import queue, workers
from antecede.store.database import open_sessions
from antecede.store.models import WorkerState
from antecede.worker.attempt import Attempt
from antecede.worker.sweeper import start_sweeper

log = logging.getLogger(__name__)


class Worker:
    """Its threads are daemons: it leaves by giving its run back, not by waiting for it."""

    def __init__(
        self, config: Config, engine: Engine, broker: Broker, closing: threading.Event
    ) -> None:
        self._config = config
        self._sessions = open_sessions(engine)
        self._broker = broker
        self._closing = closing
        self._name = f"{socket.gethostname()}-{os.getpid()}"
        self._state: WorkerState = "starting" if kernels_compiled() else "compiling"
        self._turn = threading.Lock()
        self._attempt: Attempt | None = None

    def start(self) -> None:
        start_sweeper(self._config, self._sessions, self._broker)
        self._spawn(self._beat)
        self._spawn(self._consume)

    def leave(self) -> None:
        with suppress(SQLAlchemyError), self._sessions.begin() as session:
            if attempt := self._attempt:
                for claim in filter(None, (attempt.claim, attempt.successor)):
                    queue.release(session, claim)
                    log.info("Run %s: given back to the queue", claim.run_id)
            workers.sign_off(session, self._name, self._config.worker_timeout)

    def _spawn(self, work: Callable[[], None]) -> None:
        """A worker with a dead thread would look alive and do nothing, so it closes."""

        def run() -> None:
            try:
                work()
            finally:
                self._closing.set()

        threading.Thread(target=run, name=work.__name__, daemon=True).start()

    def _beat(self) -> None:
        while not self._closing.is_set():
            with suppress(SQLAlchemyError), self._sessions.begin() as session:
                workers.report_state(session, self._name, self._state)
            time.sleep(self._config.heartbeat_seconds)

    def _consume(self) -> None:
        if self._state == "compiling":
            _compile_kernels()
        load_kernels()
        self._state = "ready"
        self._spawn(self._look_unasked)
        log.info("Worker %s is ready", self._name)

        # kombu polls SQLite once a second, and this transport refuses the option that changes it.
        SqliteTransport.polling_interval = 0.1
        celery = self._broker.celery
        celery.set_current()  # The solo pool looks its task up in the current app.

        @celery.task(name=TASK, shared=False)
        def look_at(run_id: str) -> None:
            log.debug("Run %s: announced", run_id)
            self._take_runs()

        celery.WorkController(
            hostname=self._name,
            pool_cls="solo",
            concurrency=1,
            without_heartbeat=True,
            without_gossip=True,
            without_mingle=True,
        ).start()

    def _look_unasked(self) -> None:
        """Makes up for lost messages and a dead broker, without sending any message twice."""
        while not self._closing.is_set():
            self._take_runs()
            time.sleep(self._config.heartbeat_seconds)

    def _take_runs(self) -> None:
        """Goes on until the queue is empty, so a group's runs find the scorer's cache warm."""
        with self._turn:
            claim = self._claim()
            while claim:
                self._attempt = Attempt(self._sessions, self._config, claim)
                self._attempt.run()
                claim, self._attempt = self._attempt.successor, None
                claim = claim or self._claim()

    def _claim(self) -> queue.Claim | None:
        if self._closing.is_set():
            return None
        try:
            with self._sessions.begin() as session:
                return queue.claim_next(session)
        except SQLAlchemyError as error:
            log.warning("The database does not answer: %s", str(error).splitlines()[0])
            return None


def _compile_kernels() -> None:
    """One worker of a machine compiles, and the others wait for it."""
    with ExitStack() as stack:
        with suppress(OSError):  # With no cache to share, each compiles for itself.
            stack.enter_context(FileLock(CACHE_FOLDER / "compiling.lock"))
        if kernels_compiled():
            return
        log.info("Compiling the search kernels. This happens once, and takes a minute or two.")
        load_kernels()
    if kernels_compiled() and os.name == "posix":
        # The compiler never gives its memory back, so the process starts afresh from the cache.
        os.execv(sys.executable, [sys.executable, *sys.orig_argv[1:]])
