import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import func, select, update

from antecede.store import queue
from antecede.store.columns import DatabaseClock
from antecede.store.models import Bootstrap, Dataset, Event, Priority, Run


@pytest.fixture
def do(sessions):
    def in_transaction(query, *arguments, **keywords):
        with sessions.begin() as session:
            return query(session, *arguments, **keywords)

    return in_transaction


@pytest.fixture
def read(do):
    return lambda run_id: do(lambda session: session.get(Run, run_id))


def lose_workers(session):
    session.execute(update(Run).values(heartbeat=Run.heartbeat - 1000))
    return queue.recover_lost(session, 500)


def test_singles_go_first_then_bootstraps_then_experiments(do, add_run):
    experiment = add_run(priority=Priority.EXPERIMENT)
    bootstrap = add_run(priority=Priority.BOOTSTRAP)
    first, second = add_run(), add_run()
    assert [do(queue.claim_next, singles_only=True).run_id for _ in "12"] == [first, second]
    assert do(queue.claim_next, singles_only=True) is None
    assert [do(queue.claim_next).run_id for _ in "12"] == [bootstrap, experiment]
    assert do(queue.claim_next) is None


def test_racing_workers_claim_each_run_once(do, add_run):
    runs = [add_run() for _ in range(40)]
    with ThreadPoolExecutor(6) as pool:
        shares = pool.map(lambda _: list(iter(lambda: do(queue.claim_next), None)), range(6))
    assert sorted(claim.run_id for share in shares for claim in share) == sorted(runs)


def test_a_stale_worker_changes_nothing(do, read, add_run):
    run = add_run()
    stale = do(queue.claim_next)
    assert do(queue.recover_lost, 500) == []
    assert do(lose_workers) == [(run, "queued")]
    assert do(queue.write_claimed, stale, score=1) is None
    fresh = do(queue.claim_next)
    assert do(queue.write_claimed, stale, status="finished") is None
    do(queue.release, stale)
    assert do(queue.write_claimed, fresh, status="finished", score=2) is False
    assert do(queue.write_claimed, fresh, status="failed") is None
    assert (read(run).status, read(run).score, read(run).attempt) == ("finished", 2, 2)


def test_three_lost_attempts_fail_a_run_but_releases_do_not_count(do, read, add_run):
    run = add_run()
    outcomes = []
    for _ in range(3):
        do(queue.release, do(queue.claim_next))
        do(queue.write_claimed, do(queue.claim_next), score=-5)
        outcomes += do(lose_workers)
    assert [status for _, status in outcomes] == ["queued", "queued", "failed"]
    assert read(run).score == -5
    assert "3 attempts" in read(run).error


def test_stop_reaches_a_run_in_each_state(do, read, add_run):
    ended, running, queued = add_run(status="finished"), add_run(), add_run()
    claim = do(queue.claim_next)
    do(queue.request_stop, Run.dataset_id == "d")
    assert [read(run).status for run in (ended, running, queued)] == [
        "finished",
        "running",
        "stopped",
    ]
    assert do(queue.write_claimed, claim) is True
    assert do(lose_workers) == [(running, "stopped")]
    assert read(running).ended_at >= read(queued).ended_at


def test_continuing_takes_back_a_stop_that_a_worker_has_yet_to_obey(do, read, add_run):
    ended, failed, running = add_run(status="finished"), add_run(status="failed"), add_run()
    claim = do(queue.claim_next)
    do(queue.request_stop, Run.dataset_id == "d")
    do(queue.requeue_unfinished, Run.dataset_id == "d")
    assert do(queue.write_claimed, claim, status="stopped") is None
    assert [read(run).status for run in (ended, failed, running)] == [
        "finished",
        "queued",
        "queued",
    ]


def test_deleting_a_dataset_leaves_nothing(sessions, add_run):
    with sessions.begin() as session:
        session.add(Bootstrap(id="b", run_id=add_run(), resamples=1, seed=2**52))
    member = add_run(bootstrap_id="b")
    with sessions.begin() as session:
        session.add(Event(run_id=member, number=1, snapshots=b""))
    with sessions.begin() as session:
        session.delete(session.get(Dataset, "d"))
    with sessions() as session:
        for model in (Run, Bootstrap, Event):
            assert session.scalar(select(func.count()).select_from(model)) == 0


def test_the_database_clock_tells_seconds_since_1970(do):
    before = time.time()
    told = do(lambda session: session.scalar(select(DatabaseClock())))
    assert before - 0.01 <= told <= time.time() + 0.01


def test_any_text_can_be_stored(read, add_run):
    assert read(add_run(name="'; é🙂 \0 \ud800")).name == "'; é🙂 \ufffd ?"
    assert read("\0") is None
