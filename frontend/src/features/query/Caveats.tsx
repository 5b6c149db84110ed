import { Alert } from "@mantine/core";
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
  return (
    <>
      {answer.approximate && (
        <Alert color="yellow" title="Approximate" p="xs">
          These figures come from sampling, worth {formatNumber(samples)} independent cases.
          {samples < FEW_SAMPLES && " That is too few to rely on: take back some of the evidence."}
        </Alert>
      )}
      <Notes notes={answer.notes} />
    </>
  );
}
