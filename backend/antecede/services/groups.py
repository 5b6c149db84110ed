"""Many runs that start, stop and continue together: an experiment or a bootstrap."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from pydantic import BaseModel
from sqlalchemy import insert, select
from sqlalchemy.orm import Session

from antecede.core.errors import InputError
from antecede.core.search import Settings
from antecede.services.broker import Broker
from antecede.services.errors import QueueFullError
from antecede.store import queue
from antecede.store.groups import Group, count_statuses, group_key
from antecede.store.models import Experiment, Preparation, Priority, Run, Worker

MAX_GROUP_RUNS = 10_000
MAX_QUEUED_GROUP_RUNS = 50_000


class Member(NamedTuple):
    """A run to be. Its settings have passed `core.search.check`."""

    settings: Settings
    cell: int | None = None
    repeat: int | None = None
    resample_seed: int | None = None


class Progress(BaseModel):
    """How many of a group's runs have each status."""

    status: Literal["queued", "running", "finished", "stopped"]
    total: int
    queued: int = 0
    running: int = 0
    finished: int = 0
    stopped: int = 0
    failed: int = 0


def add_group(
    session: Session, group: Group, preparation: Preparation, members: Sequence[Member]
) -> None:
    """Adds the group and its runs, which are taken in the order given. `launch` commits them."""
    if len(members) > MAX_GROUP_RUNS:
        raise InputError(f"That makes {len(members):,} runs, and the limit is {MAX_GROUP_RUNS:,}.")
    _check_room(session, len(members))
    session.add(group)
    session.flush()
    shared = {
        group_key(group).key: group.id,
        "created_at": group.created_at,
        "dataset_id": preparation.dataset_id,
        "preparation_id": preparation.id,
        "priority": Priority.EXPERIMENT if isinstance(group, Experiment) else Priority.BOOTSTRAP,
    }
    rows = [
        {
            **shared,
            **member._asdict(),
            "position": position,
            "algorithm": member.settings.algorithm,
            "metric": member.settings.metric,
            "settings": member.settings.model_dump(mode="json"),
        }
        for position, member in enumerate(members)
    ]
    session.execute(insert(Run), rows)


def launch(session: Session, broker: Broker) -> None:
    """Commit, and wake every worker: each then takes one run after another."""
    session.commit()
    workers = len(session.scalars(select(Worker.name)).all())
    for run_id in queue.next_in_turn(session, workers):
        broker.announce(run_id)


def stop_group(session: Session, group: Group) -> None:
    queue.request_stop(session, group_key(group) == group.id)
    session.commit()


def continue_group(session: Session, broker: Broker, group: Group) -> None:
    """Stopped and failed runs start again, and end as if never disturbed."""
    before = progress(session, group)
    _check_room(session, before.stopped + before.failed)
    queue.requeue_unfinished(session, group_key(group) == group.id)
    launch(session, broker)


def progress(session: Session, *groups: Group) -> Progress:
    """Of one group, or of several of one kind together."""
    counts = count_statuses(session, groups)
    status = "stopped" if "stopped" in counts else "finished"
    if "queued" in counts or "running" in counts:
        status = "queued" if len(counts) == 1 and "queued" in counts else "running"
    return Progress.model_validate({"status": status, "total": sum(counts.values()), **counts})


def _check_room(session: Session, runs: int) -> None:
    waiting = queue.count_queued(session, Run.priority != Priority.SINGLE)
    if waiting + runs > MAX_QUEUED_GROUP_RUNS:
        raise QueueFullError(
            f"{waiting:,} runs of experiments and bootstraps are waiting, and the limit is "
            f"{MAX_QUEUED_GROUP_RUNS:,}. Wait for some to end, or stop them."
        )
