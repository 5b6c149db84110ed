"""Which of a search's snapshots are worth storing."""

from collections.abc import Sequence
from typing import NamedTuple

from antecede.core.search.snapshot import Snapshot

_MAX_PHASE_CHANGES = 100


class Detail(NamedTuple):
    """How much a count, or the time, must grow between two kept snapshots, as a ratio."""

    evaluations: float
    seconds: float


FINE = Detail(evaluations=1.04, seconds=1.02)
COARSE = Detail(evaluations=1.2, seconds=1.2)


class Trail:
    """Thins snapshots, so that their number grows with the logarithm of a run's length.

    A retry walks the same path again, so it adds nothing until it passes what is `stored`.
    """

    def __init__(self, detail: Detail, stored: Sequence[Snapshot] = ()) -> None:
        self.latest = stored[-1] if stored else None
        self._detail = detail
        self._kept = self.latest
        self._catching_up = bool(stored)
        self._delay = 0.0
        self._phase_changes = 0

    def offer(self, snapshot: Snapshot) -> Snapshot | None:
        """The snapshot as it should be stored, if at all. The last one always is."""
        if self._catching_up and self.latest:
            if _cost(snapshot) <= _cost(self.latest) and not snapshot.stop_reason:
                return None
            self._catching_up = False
            if _cost(snapshot) < _cost(self.latest) or snapshot.score < self.latest.score:
                snapshot = self.latest.model_copy(update={"stop_reason": snapshot.stop_reason})
            # A faster retry must not make the plot's time run backwards.
            self._delay = max(0.0, self.latest.seconds - snapshot.seconds)
        self.latest = snapshot
        if self._delay:
            snapshot = snapshot.model_copy(update={"seconds": snapshot.seconds + self._delay})
        if not self._is_news(snapshot):
            return None
        self._kept = snapshot
        return snapshot

    def _is_news(self, snapshot: Snapshot) -> bool:
        kept = self._kept
        if kept is None or snapshot.stop_reason:
            return True
        if snapshot.phase != kept.phase and self._phase_changes < _MAX_PHASE_CHANGES:
            self._phase_changes += 1
            return True
        return (
            snapshot.evaluations > kept.evaluations * self._detail.evaluations
            or snapshot.factor_evaluations > kept.factor_evaluations * self._detail.evaluations
            or snapshot.seconds > max(kept.seconds * self._detail.seconds, kept.seconds + 0.1)
        )


def _cost(snapshot: Snapshot) -> tuple[int, int]:
    return snapshot.evaluations, snapshot.factor_evaluations
