"""A run that is taken again repeats its search up to where it was. The worker is this process."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import update

from antecede import cores
from antecede.io.tables import Preparation
from antecede.search import Settings, is_stand_in, search
from antecede.server.config import Config
from antecede.server.services import runs
from antecede.server.services.broker import Broker
from antecede.server.services.datasets import create_dataset
from antecede.server.store import queue
from antecede.server.store.database import connect, open_sessions
from antecede.server.store.events import read_snapshots
from antecede.server.store.models import Run
from antecede.server.store.schema import migrate
from antecede.server.worker import attempt
from antecede.server.worker.attempt import Attempt
from antecede.server.worker.runner import Runner
from tests.deployments import wait_until
from tests.runs import chain_csv

pytestmark = pytest.mark.filterwarnings("ignore:The ``noload`` loader")  # Used by kombu.
GOOD = 100_000  # evaluations


class Machine:
    def __init__(self, folder):
        self.config = Config(data_dir=folder)
        engine = connect(self.config.database)
        migrate(engine)
        self.sessions, self.broker = open_sessions(engine), Broker(self.config.broker)
        with self.sessions() as session:
            dataset = create_dataset(session, chain_csv(variables=20), "a.csv", Preparation())
            self.preparation = dataset.preparation

    def start(self, **settings):
        with self.sessions() as session:
            given = Settings(seed=1, metric="bic", **settings)
            return runs.start_run(session, self.broker, self.config, self.preparation, given).id

    def read(self, run_id):
        with self.sessions() as session:
            return runs.find_run(session, run_id)

    def change(self, run_id, **columns):
        with self.sessions.begin() as session:
            session.execute(update(Run).where(Run.id == run_id).values(**columns))

    def attempt(self, run_id, until=None, then=None):
        with self.sessions.begin() as session:
            claim = queue.claim(session, queue.Work("search", run_id))
        with ThreadPoolExecutor(1) as thread:
            thread.submit(Attempt(self.sessions, self.config, claim, []).run)
            if until:
                try:
                    wait_until(lambda: until(self.read(run_id)), "the moment", 250)
                finally:
                    self.change(run_id, **then)
        return self.read(run_id)


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path)


def test_a_stop_while_catching_up_keeps_the_best_that_no_snapshot_has(machine):
    run_id = machine.start(algorithm="random", time_limit=600)
    lost = machine.attempt(run_id, lambda run: run.evaluations, {"status": "queued"})
    far_ahead = {"evaluations": 10**12, "score": lost.score + 1000, "seconds": 500, "arcs": []}
    machine.change(run_id, result=lost.result | far_ahead)

    def said_so_at_two_heartbeats(run):
        heartbeats.add(run.heartbeat)
        return run.catching_up and len(heartbeats) > 2

    heartbeats = set()
    ended = machine.attempt(run_id, said_so_at_two_heartbeats, {"stop_requested": True})
    assert ended.status == "stopped"
    assert ended.result | far_ahead == ended.result


def held_at_good_chains(scorer, settings, stop):
    """Early chains can be worse than the retry's first ordering, which is then rightly kept."""
    for snapshot in search(scorer, settings, stop):
        yield snapshot
        if snapshot.evaluations >= GOOD:
            stop.wait()


@pytest.mark.parametrize(
    ("algorithm", "options"),
    [
        pytest.param("chainga", {"population": 5000, "stall": 10**8}, marks=pytest.mark.thorough),
        ("chainaco", {"iterations": 10**6}),
    ],
)
def test_a_chain_search_that_is_stopped_after_a_restart_gives_its_stored_chains_to_k2(
    machine, monkeypatch, algorithm, options
):
    settings = {"algorithm": algorithm, "options": options}
    run_id = machine.start(**settings)
    with monkeypatch.context() as patch:
        patch.setattr(attempt, "search", held_at_good_chains)
        machine.attempt(run_id, lambda run: (run.evaluations or 0) >= GOOD, {"status": "queued"})
    with machine.sessions() as session:
        stored = read_snapshots(session, run_id)[-1]
        runs.stop_run(session, run_id)
    with monkeypatch.context() as patch:  # The retry hears of the Stop before it has caught up.
        patch.setattr(attempt, "search", lambda *given: given[2].set() or search(*given))
        ended = machine.attempt(run_id)
    with machine.sessions() as session:
        assert not is_stand_in(read_snapshots(session, run_id)[-1])
    assert ended.status == "stopped"
    undisturbed = machine.attempt(machine.start(**settings, max_evaluations=stored.evaluations))
    assert ended.evaluations == stored.evaluations > 1
    assert (undisturbed.result["arcs"], undisturbed.score) == (ended.result["arcs"], ended.score)


def test_a_run_gets_the_cores_that_other_runs_leave(machine, monkeypatch):
    monkeypatch.setattr(cores, "present", lambda: 8)
    monkeypatch.setattr(cores, "_sharers", 1)
    shares = []
    monkeypatch.setattr(Attempt, "run", lambda _: shares.append(cores.allowed()))
    runner = Runner(machine.config, machine.sessions, machine.broker, ["search"], threading.Event())
    for _ in range(3):  # None of them ever ends.
        runner.carry_out(queue.Work("search", machine.start()))
    assert shares == [8, 4, 2]
