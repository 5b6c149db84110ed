"""The life of a worker: its heartbeat, its Celery consumer and its sweep."""

import logging
import os
import socket
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress

from sqlalchemy import Engine
from sqlalchemy.exc import SQLAlchemyError

from antecede.search import kernels_compiled, load_kernels
from antecede.server.config import Config
from antecede.server.services.broker import Broker, route
from antecede.server.store import queue
from antecede.server.store.database import open_sessions
from antecede.server.store.models import WorkerState
from antecede.server.store.queue import Work
from antecede.server.worker.compiling import Compiler
from antecede.server.worker.runner import Runner
from antecede.server.worker.sweeper import start_sweeper

log = logging.getLogger(__name__)


class Worker:
    """Its threads are daemons: it leaves by giving its run back, not by waiting for it."""

    def __init__(
        self,
        config: Config,
        engine: Engine,
        broker: Broker,
        kinds: Sequence[str],
        closing: threading.Event,
    ) -> None:
        self._config = config
        self._sessions = open_sessions(engine)
        self._broker = broker
        self._closing = closing
        self._name = f"{socket.gethostname()}-{os.getpid()}"
        self._state: WorkerState = "starting" if kernels_compiled() else "compiling"
        self._compiler = Compiler()
        self._kinds = kinds
        self._runner = Runner(config, self._sessions, broker, kinds, closing)

    def start(self) -> None:
        start_sweeper(self._config, self._sessions, self._broker)
        self._spawn(self._beat)
        self._spawn(self._consume)

    def leave(self) -> None:
        self._compiler.end()
        claims = self._runner.claims
        with suppress(SQLAlchemyError), self._sessions.begin() as session:
            for claim in claims:
                queue.release(session, claim)
                log.info("%s: given back to the queue", claim)
            queue.sign_off(session, self._name, self._config.worker_timeout)
        for claim in claims:
            self._broker.publish(claim.work)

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
                queue.report_state(session, self._name, self._state)
            self._runner.share_cores()
            time.sleep(self._config.heartbeat_seconds)

    def _consume(self) -> None:
        if self._state == "compiling":
            threading.Thread(target=self._compile, name="compile", daemon=True).start()
        else:
            load_kernels()
            self._state = "ready"
        self._spawn(self._sweep)
        log.info("Worker %s is ready", self._name)
        consume(self._broker, self._name, self._kinds, self._runner.carry_out)

    def _compile(self) -> None:
        """Runs do not wait for this: each compiles what it needs and does not yet find."""
        self._compiler.run()
        self._state = "ready"

    def _sweep(self) -> None:
        """The net under lost messages and a dead broker."""
        while not self._closing.is_set():
            if not self._runner.take_unannounced():
                time.sleep(self._config.worker_timeout / 2)


def consume(
    broker: Broker, name: str, kinds: Sequence[str], carry_out: Callable[[Work], None]
) -> None:
    """Never returns."""
    celery = broker.celery
    celery.set_default()  # The pools look their tasks up in the current app.
    for kind in kinds:
        celery.task(name=route(kind), shared=False)(_task(kind, carry_out))
    # On Redis a task runs in a thread, so that the worker answers `celery inspect` meanwhile.
    watchable = not broker.on_sqlite
    celery.WorkController(
        hostname=f"antecede@{name}",
        queues=[route(kind) for kind in kinds],
        pool_cls="threads" if watchable else "solo",
        concurrency=1,
        without_heartbeat=not watchable,
        without_gossip=True,
        without_mingle=True,
    ).start()


def _task(kind: str, carry_out: Callable[[Work], None]) -> Callable[[str], None]:
    def task(work_id: str) -> None:
        carry_out(Work(kind, work_id))

    return task
