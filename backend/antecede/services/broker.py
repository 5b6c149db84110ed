"""Tells workers to look at a run. The database owns the run, so any message may be lost."""

import logging
import queue
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from celery import Celery
from kombu import Connection, Queue

from antecede.core.errors import InputError

log = logging.getLogger(__name__)

TASK = "antecede.run"
QUEUE = "antecede"
_TIMEOUT_SECONDS = 2


class Broker:
    def __init__(self, url: str) -> None:
        on_sqlite = url.startswith("sqla+sqlite:")
        if not on_sqlite and not url.startswith(("redis://", "rediss://", "redis+socket://")):
            raise InputError("ANTECEDE_BROKER_URL must start with redis:// or sqla+sqlite://.")
        options: dict[str, Any] = {"connect_args": {"timeout": _TIMEOUT_SECONDS}}
        if not on_sqlite:
            # Without socket timeouts a frozen Redis blocks a publish for ever.
            options = {
                "socket_timeout": _TIMEOUT_SECONDS,
                "socket_connect_timeout": _TIMEOUT_SECONDS,
                "socket_keepalive": True,
                "max_retries": 0,
            }
        self.celery = Celery("antecede", set_as_current=False)
        self.celery.conf.update(
            broker_read_url=url,
            broker_write_url=url,
            broker_transport_options=options,
            broker_connection_retry_on_startup=True,
            broker_connection_max_retries=None,
            accept_content=["json"],
            task_default_queue=QUEUE,
            task_ignore_result=True,
            worker_enable_remote_control=False,
            worker_prefetch_multiplier=1,
        )
        self._outbox: queue.Queue[str] = queue.Queue(maxsize=100)
        threading.Thread(target=self._publish, name="publisher", daemon=True).start()

    def announce(self, run_id: str) -> None:
        """Returns at once. Call it after the commit; idle workers find a run unannounced too."""
        with suppress(queue.Full):
            self._outbox.put_nowait(run_id)

    def _publish(self) -> None:
        while True:
            run_id = self._outbox.get()
            try:
                with self._connect() as connection:
                    self.celery.send_task(TASK, [run_id], connection=connection, retry=False)
            except Exception as error:
                log.warning("Run %s: the broker took no message: %s", run_id, error)

    def answers(self) -> bool:
        """Also creates the tables of a SQLite broker, which workers must not race to do."""
        try:
            with self._connect() as connection:
                Queue(QUEUE, channel=connection.default_channel).queue_declare()
        except Exception:
            return False
        return True

    def purge(self) -> None:
        """SQLite keeps delivered messages until this is called."""
        with suppress(Exception), self._connect() as connection:
            Queue(QUEUE, channel=connection.default_channel).purge()

    @contextmanager
    def _connect(self) -> Iterator[Connection]:
        with self.celery.connection_for_write() as connection:
            connection.ensure_connection(max_retries=0)
            yield connection
