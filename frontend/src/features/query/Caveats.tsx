import { Alert, Text } from "@mantine/core";
import type { ReactElement } from "react";

import { formatNumber } from "../../components/format";
import { Notes } from "../../components/Notes";

const FEW_SAMPLES = 400;

interface CaveatsProps {
  answer: { approximate: boolean; effective_samples?: number | null; notes?: string[] };
}

/** What an answer rests on. */
export function Caveats({ answer }: CaveatsProps): ReactElement {
  const samples = answer.effective_samples ?? 0;
  const sampled = `Approximate: sampled, and worth ${formatNumber(samples)} independent cases.`;
  return (
    <>
      {answer.approximate &&
        (samples < FEW_SAMPLES ? (
          <Alert color="yellow" p="xs">
            {sampled} That is too few to rely on: take back some of the evidence.
          </Alert>
        ) : (
          <Text size="xs" c="dimmed">
            {sampled}
          </Text>
        ))}
      <Notes notes={answer.notes} />
    </>
  );
}
