import { Button, Checkbox, Group, Text } from "@mantine/core";
import type { ReactElement, ReactNode } from "react";

import type { Column } from "../../api/datasets";
import { formatNumber, plural } from "../../components/format";
import { commonest } from "./bars";
import classes from "./Columns.module.css";
import { Distribution } from "./Distribution";

const STATES_SHOWN = 7;
const ROLES: Record<Column["role"], string> = {
  variable: "Variable",
  constant: "Constant",
  left_out: "Left out",
};

function percentOf(part: number, whole: number): string {
  return part > 0 && part < whole / 200 ? "<1%" : `${formatNumber((100 * part) / whole)}%`;
}

export function States({ column, most }: { column: Column; most: number }): ReactElement {
  const leftOut = column.role === "left_out";
  const total = column.states.reduce((sum, { rows }) => sum + rows, 0);
  const shown = commonest(column, most);
  const hidden = (leftOut ? column.distinct : column.states.length) - shown.length;
  return (
    <Group gap={4} c={leftOut ? "dimmed" : undefined}>
      {shown.map(({ name, rows }, place) => (
        <span key={place} className={classes.state} title={`${name}: ${plural(rows, "row")}`}>
          {name}{" "}
          {!leftOut && (
            <Text span inherit c="dimmed" ml={2}>
              {percentOf(rows, total)}
            </Text>
          )}
        </span>
      ))}
      {hidden > 0 && (
        <Text size="xs" c="dimmed">
          and {formatNumber(hidden)} more
        </Text>
      )}
    </Group>
  );
}

interface ColumnRowProps {
  column: Column;
  fileRows: number;
  onInclude: (include: boolean) => void;
  onEdit: () => void;
  /** The column's notes. */
  children: ReactNode;
}

export function ColumnRow(props: ColumnRowProps): ReactElement {
  const { column, fileRows, onInclude, onEdit, children } = props;
  const leftOut = column.role === "left_out";
  return (
    <li className={classes.row} aria-label={column.name}>
      <Checkbox
        size="xs"
        radius="sm"
        aria-label={`Use ${column.name}`}
        checked={!leftOut}
        onChange={() => onInclude(leftOut)}
      />
      <div>
        <Text size="sm" fw={600} c={leftOut ? "dimmed" : undefined}>
          {column.name}
        </Text>
        <Text size="xs" c="dimmed">
          {ROLES[column.role]} · {column.kind} ·{" "}
          {leftOut ? plural(column.distinct, "value") : plural(column.states.length, "state")}
        </Text>
      </div>
      <Distribution column={column} height={column.histogram ? 30 : 34} />
      <States column={column} most={leftOut ? 2 : STATES_SHOWN} />
      <Text size="xs" c={column.gaps ? undefined : "dimmed"} data-empty={!column.gaps || undefined}>
        {column.gaps
          ? `${plural(column.gaps, "gap")} (${percentOf(column.gaps, fileRows)})`
          : "No gaps"}
      </Text>
      <Button
        variant="default"
        size="compact-sm"
        aria-label={`Edit ${column.name}`}
        onClick={onEdit}
      >
        Edit
      </Button>
      {children && <div className={classes.notes}>{children}</div>}
    </li>
  );
}
