import { Group, Text } from "@mantine/core";
import type { ReactElement } from "react";

import type { Column } from "../../api/datasets";
import { barsOf, cutPlaces, short } from "./bars";
import classes from "./Columns.module.css";

interface DistributionProps {
  column: Column;
  height: number;
  /** In place of the column's own, while they are being typed. */
  cuts?: readonly number[];
}

const percent = (share: number): string => `${share * 100}%`;

export function Distribution({ column, height, cuts }: DistributionProps): ReactElement {
  const shown = cuts ?? (column.kind === "number" ? column.cuts : []);
  return (
    <div className={classes.distribution}>
      <svg width="100%" height={height} role="img" aria-label={`Histogram of ${column.name}`}>
        {barsOf(column, shown).map((bar) => (
          <rect
            key={bar.x}
            data-tone={column.role === "left_out" ? "gap" : bar.tone}
            x={percent(bar.x)}
            y={percent(1 - bar.height)}
            width={percent(bar.width * 0.86)}
            height={percent(bar.height)}
            rx={1}
          >
            <title>{bar.title}</title>
          </rect>
        ))}
        {cutPlaces(column, shown).map((place, index) => (
          <line key={index} x1={percent(place)} x2={percent(place)} y1="0" y2="100%" />
        ))}
      </svg>
      {column.histogram && (
        <Group justify="space-between" aria-hidden>
          {[column.histogram.least, column.histogram.greatest].map((end, place) => (
            <Text key={place} fz={11} lh={1.3} c="dimmed">
              {short(end)}
            </Text>
          ))}
        </Group>
      )}
    </div>
  );
}
