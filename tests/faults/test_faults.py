"""Real processes are killed, frozen and restarted, with a run under way and a watcher on it."""

import signal
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import psutil
import pytest

from antecede.server.services.broker import Broker, route
from tests.deployments import ENDED, Server, wait_until
from tests.runs import (
    ENDLESS,
    all_events,
    assert_one_unbroken_plot,
    chain_csv,
    read_stream,
    stop,
    wait_for_progress,
)

WORKER_TIMEOUT = 4
TASK = QUEUE = route("search")
team_only = pytest.mark.parametrize("deployment", ["team"], indirect=True)


def mainly(kind):
    """For a fault whose handling on the other deployment follows from the other tests here."""
    other = pytest.param({"machine": "team", "team": "machine"}[kind], marks=pytest.mark.thorough)
    return pytest.mark.parametrize("deployment", [kind, other], indirect=True)


@pytest.fixture(scope="module")
def deployments(request, tmp_path_factory):
    started = {}

    def get(kind):
        if kind not in started:
            backing = request.getfixturevalue("backing") if kind == "team" else None
            folder = tmp_path_factory.mktemp(kind)
            started[kind] = Server(folder, backing, worker_timeout=WORKER_TIMEOUT)
            started[kind].start()
        return started[kind]

    yield get
    for server in started.values():
        server.kill()


@pytest.fixture(params=["machine", "team"])
def deployment(request, deployments):
    server = deployments(request.param)
    yield server
    for run in server.client.get("/api/runs").json()["items"]:
        server.client.delete(f"/api/runs/{run['id']}")


@pytest.fixture
def dataset(deployment):
    return deployment.upload("chain.csv", chain_csv(variables=20))


@pytest.fixture
def run(deployment, dataset):
    """Under way. It is followed throughout as a browser would, and must show one unbroken plot."""
    run_id = deployment.start_run(dataset, **ENDLESS, seed=1)
    with ThreadPoolExecutor(1) as pool:
        watching = pool.submit(follow, deployment, run_id)
        try:
            wait_for_progress(deployment, run_id)
            yield run_id
        finally:
            ended = stop(deployment, run_id)
        events = watching.result()
    assert_one_unbroken_plot(events, finished=ended["status"] != "failed")
    assert [event["status"] for event in events if event["status"] in ENDED] == [ended["status"]]
    assert events[-1]["score"] == ended["score"]


def follow(server, run_id):
    events = []

    def listen():
        headers = {"Last-Event-ID": events[-1]["cursor"]} if events else {}
        with server.client.stream("GET", f"/api/events?runs={run_id}", headers=headers) as response:
            for event in read_stream(response):
                events.append(event)
        return events and events[-1]["status"] in ENDED

    wait_until(listen, "the stream's end", 240)
    return events


def kill_worker(server):
    """`serve` replaces its workers itself. In a team that is Docker's job, and so ours."""
    [worker] = server.worker_processes()
    worker.kill()
    if server.backing:
        server.add_worker()


def wait_for_attempt(server, run_id, attempt):
    wait_until(lambda: server.get_run(run_id).get("attempt", 0) >= attempt, f"attempt {attempt}")


def assert_goes_on(server, run_id):
    before = wait_for_progress(server, run_id)["evaluations"]
    wait_for_progress(server, run_id, before + 1)


def assert_resumes_as_if_undisturbed(server, run_id):
    wait_for_attempt(server, run_id, 2)
    assert_goes_on(server, run_id)
    retried = stop(server, run_id)
    settings = {**retried["settings"], "max_evaluations": retried["evaluations"]}
    undisturbed = server.wait_for_run(server.start_run(retried["dataset_id"], **settings))
    for field in ("arcs", "ordering", "score", "evaluations", "factor_evaluations"):
        assert retried["result"][field] == undisturbed["result"][field]


def assert_finishes_once(server, run_id):
    run = server.wait_for_run(run_id)
    assert (run["status"], run["attempt"]) == ("finished", 1)
    assert_one_unbroken_plot(all_events(server, run_id))


@mainly("machine")
def test_a_worker_is_killed(deployment, run):
    kill_worker(deployment)
    assert_resumes_as_if_undisturbed(deployment, run)
    assert f"Run {run}: its worker fell silent" in deployment.log


@mainly("machine")
def test_the_api_is_killed(deployment, run):
    [worker] = deployment.worker_processes()
    deployment.api.kill()
    deployment.api.wait()
    deployment.api = deployment.launch("api")
    deployment.await_ready()
    assert_goes_on(deployment, run)
    survives = worker.is_running() and worker.status() != psutil.STATUS_ZOMBIE
    assert survives == bool(deployment.backing), "A supervised worker must not become an orphan"


@mainly("team")
def test_everything_is_killed(deployment, dataset, run):
    queued = deployment.start_run(dataset)
    uploaded = deployment.upload("last.csv", chain_csv(seed=2))
    deployment.kill()
    if backing := deployment.backing:
        backing.stop_redis()
        backing.stop_postgres()
        backing.start_postgres()
        backing.start_redis()
    deployment.start()
    assert_resumes_as_if_undisturbed(deployment, run)
    assert_finishes_once(deployment, queued)
    assert_finishes_once(deployment, deployment.start_run(uploaded))


@mainly("team")
@pytest.mark.thorough
def test_a_run_kills_its_worker_every_time(deployment, dataset, run):
    for attempt in (1, 2, 3):
        wait_for_attempt(deployment, run, attempt)
        kill_worker(deployment)
    failed = deployment.wait_for_run(run)
    assert (failed["status"], failed["attempt"]) == ("failed", 3)
    assert "3 attempts" in failed["error"]
    assert failed["result"]["arcs"]
    assert_finishes_once(deployment, deployment.start_run(dataset))


@contextmanager
def paused(server, worker):
    """A process paused within a write would hold SQLite's one lock, so it is caught outside."""
    if server.backing:
        worker.suspend()
    else:
        with closing(sqlite3.connect(server.data_dir / "antecede.db", timeout=60)) as database:
            database.execute("BEGIN IMMEDIATE")
            worker.suspend()
            wait_until(lambda: worker.status() == psutil.STATUS_STOPPED, "the pause")
    try:
        yield
    finally:
        worker.resume()


@mainly("team")
def test_a_worker_is_paused_past_its_heartbeat(deployment, run):
    [worker] = deployment.worker_processes()
    with paused(deployment, worker):
        spare = deployment.launch("worker")
        wait_for_attempt(deployment, run, 2)
    wait_until(lambda: f"Run {run}: dropped" in deployment.log, "the stale worker to give up")
    assert_resumes_as_if_undisturbed(deployment, run)
    spare.terminate()
    assert spare.wait() == 0


@pytest.mark.filterwarnings("ignore:The ``noload`` loader")  # Used by kombu.
def test_a_message_is_delivered_twice(deployment, dataset):
    run_id = deployment.start_run(dataset, algorithm="k2ga")
    broker = Broker(deployment.broker_url)
    workers, logged = deployment.worker_processes(), len(deployment.log)
    broker.celery.send_task(TASK, [run_id])
    first = deployment.wait_for_run(run_id)
    broker.celery.send_task(TASK, [run_id])
    with broker.celery.connection_for_write() as connection:
        channel = connection.default_channel
        wait_until(lambda: not channel.queue_declare(QUEUE).message_count, "delivery")
    assert_finishes_once(deployment, deployment.start_run(dataset))
    assert_finishes_once(deployment, run_id)
    assert deployment.get_run(run_id) == first
    assert deployment.worker_processes() == workers
    assert "ERROR" not in deployment.log[logged:]


def test_a_dataset_is_deleted_under_its_run(deployment, dataset):
    run_id = deployment.start_run(dataset, **ENDLESS)
    wait_for_progress(deployment, run_id)
    assert deployment.client.delete(f"/api/datasets/{dataset}").status_code == 204
    assert deployment.client.get(f"/api/runs/{run_id}").status_code == 404
    assert_finishes_once(deployment, deployment.start_run(deployment.upload("b.csv", chain_csv())))


# Starlette keeps a small upload in memory, so that one fails in SQLite; a large one fails sooner.
@pytest.mark.parametrize(
    ("deployment", "rows"),
    [("machine", 10_000), ("machine", 50_000), ("team", 50_000)],
    indirect=["deployment"],
)
def test_the_disk_fills_during_an_upload(deployment, rows):
    content = chain_csv(variables=20, rows=rows)
    before = deployment.client.get("/api/datasets").json()["total"]
    api = psutil.Process(deployment.api.pid)
    usual = api.rlimit(psutil.RLIMIT_FSIZE)
    api.rlimit(psutil.RLIMIT_FSIZE, (50_000, usual[1]))
    try:
        response = deployment.client.post("/api/datasets", files={"file": ("big.csv", content)})
    finally:
        api.rlimit(psutil.RLIMIT_FSIZE, usual)
    assert response.status_code == 507
    assert "disk is full" in response.json()["detail"]
    assert deployment.client.get("/api/datasets").json()["total"] == before
    run_id = deployment.start_run(deployment.upload("big.csv", content), algorithm="k2")
    assert_finishes_once(deployment, run_id)


@team_only
def test_redis_restarts_empty(deployment, dataset, run):
    queued = [deployment.start_run(dataset, algorithm="k2") for _ in range(3)]
    deployment.backing.stop_redis()
    queued.append(deployment.start_run(dataset, algorithm="k2"))
    deployment.backing.start_redis()
    assert_goes_on(deployment, run)
    stop(deployment, run)
    for run_id in queued:
        assert_finishes_once(deployment, run_id)


@team_only
def test_redis_freezes(deployment, dataset):
    deployment.backing.redis.send_signal(signal.SIGSTOP)
    try:
        assert_finishes_once(deployment, deployment.start_run(dataset, algorithm="k2"))
        assert deployment.client.get("/api/health").json()["broker"] is False
    finally:
        deployment.backing.redis.send_signal(signal.SIGCONT)
    wait_until(lambda: deployment.client.get("/api/health").json()["broker"], "Redis")
    assert_finishes_once(deployment, deployment.start_run(dataset, algorithm="k2"))


@team_only
def test_postgresql_restarts(deployment, dataset, run):
    queued = deployment.start_run(dataset, algorithm="k2")
    deployment.backing.stop_postgres()
    try:
        health = deployment.client.get("/api/health")
        refusal = deployment.client.post("/api/runs", json={"dataset_id": dataset})
        time.sleep(WORKER_TIMEOUT)
    finally:
        deployment.backing.start_postgres()
    assert (health.status_code, health.json()["database"]) == (503, False)
    assert refusal.status_code == 503
    assert "database does not answer" in refusal.json()["detail"]
    assert_goes_on(deployment, run)
    stop(deployment, run)
    assert_finishes_once(deployment, queued)
