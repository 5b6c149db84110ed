import { Group, NativeSelect } from "@mantine/core";
import type { ReactNode } from "react";

import { useUrlChange } from "../../components/useUrlState";
import { BY_CELL, heldParameter, type Selection } from "./useSelection";

interface SelectionBarProps {
  selection: Selection;
  /** Whether the view below groups runs. */
  grouping: boolean;
}

export function SelectionBar({ selection, grouping }: SelectionBarProps): ReactNode {
  const { factors, held, varying, by } = selection;
  const change = useUrlChange();
  if (factors.length < 2) return null;
  return (
    <Group gap="xs" role="group" aria-label="Cells to show">
      {factors.map(({ name, title, levels }) => (
        <NativeSelect
          key={name}
          size="xs"
          label={title}
          miw={100}
          maw={220}
          value={held[name] ?? ""}
          onChange={(event) =>
            change({ [heldParameter(name)]: event.currentTarget.value || null, curves: null })
          }
          data={[{ value: "", label: "All" }, ...levels]}
        />
      ))}
      {grouping && (
        <NativeSelect
          size="xs"
          label="Group runs by"
          ml="auto"
          value={by?.name ?? BY_CELL}
          onChange={(event) => change({ by: event.currentTarget.value })}
          data={[
            { value: BY_CELL, label: "Cell" },
            ...varying.map(({ name, title }) => ({ value: name, label: title })),
          ]}
        />
      )}
    </Group>
  );
}
