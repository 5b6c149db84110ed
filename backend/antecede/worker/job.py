"""All that a worker reads before it searches."""

from dataclasses import dataclass

from sqlalchemy.orm import Session

from antecede.core.network import Network
from antecede.core.result import Result, summarise
from antecede.core.search import Settings, Snapshot
from antecede.core.table import Table
from antecede.formats.tables import unpack
from antecede.services.datasets import note_texts, paired_reference
from antecede.services.runs import searched_table
from antecede.store.database import find
from antecede.store.events import read_snapshots
from antecede.store.models import Priority, Run
from antecede.worker.trail import COARSE, FINE, Trail


@dataclass(frozen=True)
class Job:
    table: Table
    settings: Settings
    trail: Trail
    notes: list[str]
    reference: Network | None = None
    held_out: Table | None = None

    def summarise(self, snapshot: Snapshot) -> Result:
        return summarise(self.table, self.settings, snapshot, self.notes)


def load_job(session: Session, run_id: str) -> Job:
    run = find(session, Run, run_id)
    table, settings = searched_table(session, run), Settings.model_validate(run.settings)
    stored = read_snapshots(session, run.id) if run.event_count else []
    trail = Trail(FINE if run.priority == Priority.SINGLE else COARSE, stored)
    if run.bootstrap_id:
        return Job(table, settings, trail, notes=[])
    packed = run.preparation.packed_held_out
    return Job(
        table,
        settings,
        trail,
        note_texts(run.preparation),
        paired_reference(run.dataset, table),
        unpack(packed) if packed else None,
    )
