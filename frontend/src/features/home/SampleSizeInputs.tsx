import { Group, NumberInput } from "@mantine/core";
import type { ReactElement } from "react";

import type { SampleSize } from "./datasets";

export const USUAL_SIZE: SampleSize = { rows: 3000, seed: 0 };

interface SampleSizeInputsProps {
  size: SampleSize;
  onChange: (size: SampleSize) => void;
}

export function SampleSizeInputs({ size, onChange }: SampleSizeInputsProps): ReactElement {
  const input = (name: keyof SampleSize, label: string, width: number): ReactElement => (
    <NumberInput
      size="xs"
      w={width}
      aria-label={label}
      leftSection={label}
      leftSectionWidth={48}
      leftSectionPointerEvents="none"
      leftSectionProps={{ style: { fontSize: 12 } }}
      defaultValue={size[name]}
      placeholder={String(USUAL_SIZE[name])}
      onValueChange={({ floatValue }) =>
        onChange({ ...size, [name]: floatValue ?? USUAL_SIZE[name] })
      }
      thousandSeparator={name === "rows" && ","}
      allowDecimal={false}
      allowNegative={false}
      hideControls
    />
  );
  return (
    <Group gap="xs">
      {input("rows", "Rows", 126)}
      {input("seed", "Seed", 104)}
    </Group>
  );
}
