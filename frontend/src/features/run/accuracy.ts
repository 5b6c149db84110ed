import type { Accuracy } from "../../components/ComparisonFigures";
import type { GraphArc } from "../../components/graph/arcs";
import { countKinds } from "../../components/graph/overlay";

/** Of an overlay that the server has not seen, such as a replayed step's. */
export function accuracyOf(overlaid: readonly GraphArc[]): Accuracy {
  const { correct, reversed, added, deleted } = countKinds(overlaid);
  const found = correct + reversed;
  const shd = reversed + added + deleted;
  const share = (missed: number): number => (found ? found / (found + missed) : Number(shd === 0));
  return {
    shd,
    precision: share(added),
    recall: share(deleted),
    f1: share((added + deleted) / 2),
  };
}
