"""Both deployments as real processes on loopback, for tests and benchmarks.

The team's commands and environment are read from docker-compose.yml.
"""

import json
import os
import re
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import httpx
import psutil
import yaml

from tests.forking import ANTECEDE, Forked, can_fork, kill_group

COMPOSE_FILE = Path(__file__).resolve().parents[1] / "docker-compose.yml"
ENDED = ("finished", "stopped", "failed")
Process = Forked | subprocess.Popen[bytes]


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def wait_until(condition: Any, what: str, seconds: float = 90) -> Any:
    """The condition's first true value. A server that does not answer counts as false."""
    began = time.monotonic()
    while (waited := time.monotonic() - began) < seconds:
        with suppress(httpx.TransportError):
            if value := condition():
                return value
        time.sleep(min(0.05 + waited / 10, 0.5))  # Asking takes time from what is awaited.
    raise TimeoutError(f"Waited {seconds} s for {what}")


def postgres_programs() -> Path | None:
    on_path = shutil.which("initdb")
    found = [Path(on_path)] if on_path else sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    return found[-1].resolve().parent if found else None


def compose_services(values: dict[str, str], ports: dict[int, int]) -> dict[str, Any]:
    """The services, with variables filled in and each address moved to a port on loopback."""
    text = COMPOSE_FILE.read_text()
    text = re.sub(r"\b(postgres|redis)(?=:\d{4})|0\.0\.0\.0", "127.0.0.1", text)
    text = re.sub(r"\b\d{4}\b", lambda port: str(ports[int(port[0])]), text)
    text = re.sub(r"\$\{(\w+):([?-])([^}]*)\}", lambda use: values.get(use[1], use[3]), text)
    return dict(yaml.safe_load(text)["services"])


class Backing:
    """A throwaway PostgreSQL and Redis."""

    def __init__(self) -> None:
        self.password = secrets.token_hex(12)
        self.ports = {5432: free_port(), 6379: free_port(), 8000: 0}
        self.services = compose_services({"POSTGRES_PASSWORD": self.password}, self.ports)
        self.programs = postgres_programs() or Path()
        self.folder = Path(tempfile.mkdtemp(prefix="antecede-backing-"))
        self._user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to be root.
        self._databases = 0
        (self.folder / "password").write_text(self.password)
        if self._user:
            shutil.chown(self.folder, self._user)
        options = "-D data -U antecede --pwfile=password -A scram-sha-256 -E UTF8 --no-locale -N"
        self._start([self.programs / "initdb", *options.split()]).wait()
        self.start_postgres()
        self.start_redis()

    def start_postgres(self) -> None:
        options = f"-D data -h 127.0.0.1 -p {self.ports[5432]} -k {self.folder}"
        self.postgres = self._start([self.programs / "postgres", *options.split()])
        self._await_health("postgres")

    def stop_postgres(self) -> None:
        """As in a crash: it recovers from its log at the next start."""
        self.postgres.send_signal(signal.SIGQUIT)
        self.postgres.wait()

    def start_redis(self) -> None:
        self.redis = self._start([*self.services["redis"]["command"], "--bind", "127.0.0.1"])
        self._await_health("redis")

    def stop_redis(self) -> None:
        self.redis.kill()
        self.redis.wait()

    def url(self, database: str) -> str:
        return f"postgresql://antecede:{self.password}@127.0.0.1:{self.ports[5432]}/{database}"

    def new_database(self) -> int:
        """A number that names an empty database in PostgreSQL, and one in Redis."""
        self._databases += 1
        creating = f"CREATE DATABASE antecede{self._databases}"
        subprocess.run([self.programs / "psql", "-qc", creating, self.url("postgres")], check=True)
        return self._databases

    def close(self) -> None:
        self.stop_redis()
        self.stop_postgres()
        shutil.rmtree(self.folder)

    def _start(self, command: list[Any]) -> subprocess.Popen[bytes]:
        with (self.folder / "log").open("ab") as log:
            return subprocess.Popen(
                command, cwd=self.folder, user=self._user, stdout=log, stderr=log
            )

    def _await_health(self, service: str) -> None:
        _, program, *arguments = self.services[service]["healthcheck"]["test"]
        check = [shutil.which(program) or self.programs / program, *arguments]
        wait_until(lambda: subprocess.run(check, capture_output=True).returncode == 0, service)


class Server:
    """`antecede serve` on SQLite or, given a `backing`, an API and separate workers."""

    # The tests set this. A benchmark must see the real start, and the real memory.
    forks = False

    def __init__(
        self, folder: Path, backing: Backing | None = None, workers: int = 1, **settings: object
    ) -> None:
        self.folder = folder
        self.backing = backing
        self.workers = workers
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.token = str(settings.get("token") or (secrets.token_hex(12) if backing else ""))
        headers = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        self.client = httpx.Client(base_url=self.url, headers=headers, timeout=120, trust_env=False)
        self._settings = {
            f"ANTECEDE_{name.upper()}": str(value) for name, value in settings.items()
        }
        self._started: list[Process] = []
        self._separate: list[Process] = []
        self.data_dir = folder / "data"
        self.database_url = f"sqlite:///{self.data_dir / 'antecede.db'}"
        self.broker_url = f"sqla+sqlite:///{self.data_dir / 'queue.db'}"
        serve = f"antecede serve --no-browser --port {self.port} --workers {workers}".split()
        self.services: dict[str, Any] = {
            "api": {"command": [*serve, "--data-dir", str(self.data_dir)]},
            "worker": {
                "command": ["antecede", "worker"],
                "environment": {"ANTECEDE_DATA_DIR": str(self.data_dir)},
            },
        }
        if backing:
            values = {"POSTGRES_PASSWORD": backing.password, "ANTECEDE_TOKEN": self.token}
            self.services = compose_services(values, {**backing.ports, 8000: self.port})
            number = backing.new_database()
            for name in ("api", "worker"):
                environment = self.services[name]["environment"]
                environment["ANTECEDE_DATABASE_URL"] += str(number)
                self.broker_url = f"{environment['ANTECEDE_BROKER_URL'][:-1]}{number % 16}"
                environment["ANTECEDE_BROKER_URL"] = self.broker_url
            self.database_url = backing.url(f"antecede{number}")

    def __enter__(self) -> "Server":
        try:
            self.start()
        except BaseException:
            self.kill()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()
        self.client.close()

    def start(self) -> None:
        self.api = self.launch("api")
        if self.backing:
            for _ in range(self.workers):
                self.add_worker()
        self.await_ready()

    def await_ready(self) -> None:
        """Asks the log too, since workers that were killed count as alive for a while."""

        def ready() -> bool:
            if self.api.poll() is not None:
                raise RuntimeError(f"The server ended:\n{self.log}")
            health = self.client.get("/api/health").json()
            pids = (f"[{worker.pid}] Worker" for worker in self.worker_processes())
            awake = sum(pid in self.log for pid in pids)
            return bool(health["database"] and min(awake, health["workers"]) >= self.workers)

        wait_until(ready, "the server and its workers", 280)

    def add_worker(self) -> None:
        self._separate.append(self.launch("worker"))

    def launch(self, service: str) -> Process:
        """Each process gets a working, a temporary and a default data folder of its own."""
        self.folder.mkdir(parents=True, exist_ok=True)
        home = tempfile.mkdtemp(prefix=service, dir=self.folder)
        description = self.services[service]
        _, *arguments = description["command"]
        inherited = {key: value for key, value in os.environ.items() if "ANTECEDE" not in key}
        own = {"TMPDIR": home, "ANTECEDE_DATA_DIR": f"{home}/data"}
        environment = {**inherited, **own, **description.get("environment", {}), **self._settings}
        path = self.folder / "log"
        process: Process
        if self.forks and can_fork(environment):
            process = Forked(arguments, environment, Path(home), path, path)
        else:
            with path.open("ab") as log:
                process = subprocess.Popen(
                    [ANTECEDE, *arguments],
                    env=environment,
                    cwd=home,
                    stdout=log,
                    stderr=log,
                    start_new_session=True,
                )
        self._started.append(process)
        return process

    def worker_processes(self) -> list[psutil.Process]:
        separate = [psutil.Process(each.pid) for each in self._separate if each.poll() is None]
        return separate + self.children("--supervised")

    def children(self, argument: str) -> list[psutil.Process]:
        """Those of the API that have `argument` in their command."""
        found = []
        for child in psutil.Process(self.api.pid).children() if self.api.poll() is None else []:
            with suppress(psutil.NoSuchProcess):
                found += [child] if argument in child.cmdline() else []
        return found

    def kill(self) -> None:
        """`kill -9` of everything that this server started."""
        while self._started:
            kill_group(self._started.pop())

    @property
    def log(self) -> str:
        return (self.folder / "log").read_text(errors="replace")

    def upload(self, name: str, content: bytes, **preparation: object) -> str:
        form = {"preparation": json.dumps(preparation)} if preparation else {}
        return self._create("/api/datasets", files={"file": (name, content)}, data=form)

    def start_run(self, dataset_id: str, **settings: object) -> str:
        """Under BIC, which the oracle scores too, unless another metric is given."""
        given = {"dataset_id": dataset_id, "metric": "bic", **settings}
        return self._create("/api/runs", json=given)

    def get_run(self, run_id: str) -> Any:
        return self.client.get(f"/api/runs/{run_id}").json()

    def wait_for_run(self, run_id: str, statuses: tuple[str, ...] = ENDED) -> Any:
        def arrived() -> Any:
            run = self.get_run(run_id)
            return run if run.get("status") in statuses else None

        return wait_until(arrived, f"run {run_id} to be {' or '.join(statuses)}", 120)

    def _create(self, path: str, **request: Any) -> str:
        response = self.client.post(path, **request)
        assert response.status_code == 201, response.text
        return str(response.json()["id"])
