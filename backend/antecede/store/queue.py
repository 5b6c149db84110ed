"""The queue is the runs table. Each change of a run's state is one conditional update."""

from typing import NamedTuple

from sqlalchemy import ColumnElement, Update, case, func, literal, select, update
from sqlalchemy.orm import Session

from antecede.store.columns import DatabaseClock, UtcTime
from antecede.store.models import ACTIVE, Priority, Run, utc_now

MAX_ATTEMPTS = 3
_IN_TURN = (Run.priority, Run.created_at, Run.position)
_STOPPED_OR_QUEUED = case((Run.stop_requested, "stopped"), else_="queued")


class Claim(NamedTuple):
    """The right to write to a run. It lapses when the run is requeued, ended or deleted."""

    run_id: str
    attempt: int
    priority: int
    event_count: int


def claim_next(session: Session, *, singles_only: bool = False) -> Claim | None:
    waiting = select(Run.id).where(Run.status == "queued").order_by(*_IN_TURN).limit(1)
    if singles_only:
        waiting = waiting.where(Run.priority == Priority.SINGLE)
    first = waiting.with_for_update(skip_locked=True).correlate(None).scalar_subquery()
    claiming = _change(Run.id == first, Run.status == "queued").values(
        status="running", attempt=Run.attempt + 1, heartbeat=DatabaseClock(), started_at=utc_now()
    )
    row = session.execute(
        claiming.returning(Run.id, Run.attempt, Run.priority, Run.event_count)
    ).first()
    return Claim(*row) if row else None


def write_claimed(session: Session, claim: Claim, **values: object) -> bool | None:
    """Also a heartbeat. Returns whether a stop is requested, or None if the claim has lapsed."""
    writing = _change(*_held(claim)).values(heartbeat=DatabaseClock(), **values)
    return session.scalar(writing.returning(Run.stop_requested))


def release(session: Session, claim: Claim) -> None:
    """Give a run back, through no fault of its own."""
    session.execute(_change(*_held(claim)).values(**_requeued()))


def recover_lost(session: Session, timeout: float) -> list[tuple[str, str]]:
    """Requeue or fail the runs whose workers fell silent. Returns their ids and new statuses."""
    lost = (Run.status == "running", Run.heartbeat < DatabaseClock() - timeout)
    ids = session.scalars(select(Run.id).where(*lost).with_for_update(skip_locked=True)).all()
    if not ids:
        return []
    recovering = (
        _change(Run.id.in_(ids), *lost)
        .values(lost_attempts=Run.lost_attempts + 1)
        .returning(Run.id, Run.status)
    )
    failing = recovering.where(Run.lost_attempts + 1 >= MAX_ATTEMPTS, ~Run.stop_requested).values(
        status="failed",
        ended_at=utc_now(),
        error=f"Its worker died or fell silent in each of {MAX_ATTEMPTS} attempts, perhaps for "
        "lack of memory. Try fewer variables or parents, or another algorithm.",
    )
    rows = [*session.execute(failing), *session.execute(recovering.values(**_requeued()))]
    return [(run_id, status) for run_id, status in rows]


def request_stop(session: Session, which: ColumnElement[bool]) -> None:
    """A queued run stops here and now; a running one when its worker sees the flag."""
    queued = Run.status == "queued"
    session.execute(
        _change(which, Run.status.in_(ACTIVE)).values(
            stop_requested=True,
            status=case((queued, "stopped"), else_=Run.status),
            ended_at=case((queued, literal(utc_now(), UtcTime))),
        )
    )


def requeue_unfinished(session: Session, which: ColumnElement[bool]) -> None:
    """Runs that are still on their way to stopping are taken from their workers."""
    unfinished = Run.status.in_(("stopped", "failed")) | (
        (Run.status == "running") & Run.stop_requested
    )
    session.execute(
        _change(which, unfinished).values(
            status="queued",
            stop_requested=False,
            stop_reason=None,
            lost_attempts=0,
            ended_at=None,
            error=None,
        )
    )


def next_in_turn(session: Session, limit: int, *conditions: ColumnElement[bool]) -> list[str]:
    waiting = select(Run.id).where(Run.status == "queued", *conditions)
    return list(session.scalars(waiting.order_by(*_IN_TURN).limit(limit)))


def count_queued(session: Session, *conditions: ColumnElement[bool]) -> int:
    counting = select(func.count()).select_from(Run).where(Run.status == "queued", *conditions)
    return session.execute(counting).scalar_one()


def _change(*conditions: ColumnElement[bool]) -> Update:
    return update(Run).where(*conditions).execution_options(synchronize_session=False)


def _held(claim: Claim) -> tuple[ColumnElement[bool], ...]:
    return Run.id == claim.run_id, Run.attempt == claim.attempt, Run.status == "running"


def _requeued() -> dict[str, object]:
    ended_at = case((Run.stop_requested, literal(utc_now(), UtcTime)))
    return {"status": _STOPPED_OR_QUEUED, "ended_at": ended_at}
