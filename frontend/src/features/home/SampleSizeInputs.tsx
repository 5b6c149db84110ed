import { Group } from "@mantine/core";
import type { ReactElement } from "react";

import { NumberField } from "../../components/NumberField";
import type { SampleSize } from "./datasets";

export const USUAL_SIZE: SampleSize = { rows: 3000, seed: 0 };
const MOST_ROWS = 1_000_000;

export function isRefused({ rows, seed }: SampleSize): boolean {
  return Number.isNaN(rows + seed);
}

interface SampleSizeInputsProps {
  size: SampleSize;
  onChange: (size: SampleSize) => void;
}

export function SampleSizeInputs({ size, onChange }: SampleSizeInputsProps): ReactElement {
  const input = (name: keyof SampleSize, label: string, width: number): ReactElement => (
    <NumberField
      size="xs"
      w={width}
      aria-label={label}
      leftSection={label}
      leftSectionWidth={48}
      leftSectionPointerEvents="none"
      leftSectionProps={{ style: { fontSize: 12 } }}
      required
      integer
      min={name === "rows" ? 1 : 0}
      max={name === "rows" ? MOST_ROWS : undefined}
      value={size[name]}
      onChange={(value) => onChange({ ...size, [name]: value ?? NaN })}
    />
  );
  return (
    <Group gap="xs" align="flex-start">
      {input("rows", "Rows", 126)}
      {input("seed", "Seed", 104)}
    </Group>
  );
}
