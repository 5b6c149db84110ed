import { Progress, Text } from "@mantine/core";
import type { ReactElement } from "react";

import { formatNumber, plural } from "../../components/format";
import type { ExperimentSummary } from "./queries";

export function ProgressBar({ experiment }: { experiment: ExperimentSummary }): ReactElement {
  const { finished = 0, failed = 0, total } = experiment.progress;
  return (
    <div>
      <Text size="xs" c="dimmed" mb={3}>
        {formatNumber(finished)} of {plural(total, "run")} finished
        {failed > 0 && `, ${formatNumber(failed)} failed`}
      </Text>
      <Progress
        size="sm"
        value={(100 * finished) / total}
        aria-label={`Progress of ${experiment.name}`}
      />
    </div>
  );
}
