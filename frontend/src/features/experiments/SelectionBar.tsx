import { Group, NativeSelect, Space } from "@mantine/core";
import type { ReactElement } from "react";

import { changeUrl } from "../../components/useUrlState";
import { BY_CELL, heldParameter, type TabProps } from "./useSelection";

interface SelectionBarProps extends TabProps {
  /** Whether the view below shows one measure. */
  measuring: boolean;
  /** Whether the view below groups runs. */
  grouping: boolean;
}

export function SelectionBar(props: SelectionBarProps): ReactElement {
  const { experiment, selection, measuring, grouping } = props;
  const { factors, held, varying, by } = selection;
  const several = factors.length > 1;
  return (
    <Group gap="xs" role="group" aria-label="Cells to show">
      {several &&
        factors.map(({ name, title, levels }) => (
          <NativeSelect
            key={name}
            size="xs"
            label={title}
            miw={100}
            maw={220}
            value={held[name] ?? ""}
            onChange={(event) =>
              changeUrl({ [heldParameter(name)]: event.currentTarget.value || null, curves: null })
            }
            data={[{ value: "", label: "All" }, ...levels]}
          />
        ))}
      <Space flex={1} />
      {measuring && (
        <NativeSelect
          size="xs"
          label="Measure"
          value={experiment.measure.name}
          onChange={(event) => changeUrl({ measure: event.currentTarget.value })}
          data={experiment.measures.map(({ name, title }) => ({ value: name, label: title }))}
        />
      )}
      {several && grouping && (
        <NativeSelect
          size="xs"
          label="Group runs by"
          value={by?.name ?? BY_CELL}
          onChange={(event) => changeUrl({ by: event.currentTarget.value })}
          data={[
            { value: BY_CELL, label: "Cell" },
            ...varying.map(({ name, title }) => ({ value: name, label: title })),
          ]}
        />
      )}
    </Group>
  );
}
