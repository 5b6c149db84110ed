import { useMemo, type ReactElement } from "react";

import type { Snapshot } from "../../api/runs";
import { ScorePlot } from "../experiments/ScorePlot";
import { wholeReferenceScore } from "../run/structures";
import { useAxes } from "../search/AxisControls";
import { curves, plotted } from "../search/curves";
import { usePhases } from "../search/phases";
import { sameScale, standingOf, type Entry } from "./entries";

interface CompareCurvesProps {
  entries: Entry[];
  snapshots: (readonly Snapshot[])[];
}

export function CompareCurves({ entries, snapshots }: CompareCurvesProps): ReactElement {
  const { axis } = useAxes();
  const phases = usePhases();
  const lines = useMemo(
    () =>
      entries
        .filter(({ run }) => run)
        .map((entry) => {
          const points = plotted(snapshots[entry.place] ?? []);
          const values =
            curves(points, phases).find(({ name }) => name === "Best network")?.values ?? [];
          const networks = points.filter((_, place) => values[place] != null);
          const scores = networks.map(({ score }) => score);
          return {
            label: entry.title,
            costs: networks.map((snapshot) => snapshot[axis]),
            scores,
            best: Math.max(standingOf(entry, entries)?.best ?? -Infinity, ...scores.slice(-1)),
          };
        }),
    [entries, snapshots, phases, axis],
  );
  const [first] = entries;
  const oneScale = entries.every(({ scale }) => sameScale(scale, first?.scale ?? null));
  const references = new Set(entries.flatMap(({ run }) => (run && wholeReferenceScore(run)) ?? []));
  const [score] = oneScale && references.size === 1 ? references : [];
  const mark = useMemo(() => (score === undefined ? null : { label: "Reference", score }), [score]);
  return (
    <ScorePlot
      title="Convergence"
      description="The score of each run's best network so far. A chain search has one only when its K2 phase begins."
      lines={lines}
      mark={mark}
    />
  );
}
