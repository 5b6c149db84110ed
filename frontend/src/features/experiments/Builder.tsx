import { Button, NativeSelect, SimpleGrid, Stack, Switch, Text, TextInput } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { IconPlayerPlayFilled, IconPlus } from "@tabler/icons-react";
import { useMemo, useState, type ReactElement } from "react";

import type { Algorithm, Metric } from "../../api/runs";
import { plural } from "../../components/format";
import type { OptionField } from "../../components/options/fields";
import { OptionForm } from "../../components/options/OptionForm";
import { Panel } from "../../components/Panel";
import { SubmitBar } from "../../components/SubmitBar";
import { BUDGET_FIELDS, FOLDED_FIELDS } from "../new-run/settingFields";
import { ArmEditor } from "./ArmEditor";
import { newArm, toRequest, type Draft } from "./draft";
import { useSize, useStartExperiment } from "./queries";

const REPEATS: OptionField = {
  name: "repeats",
  title: "Repeats",
  help: "Runs in each cell, every one with a seed of its own.",
  kind: "integer",
  choices: [],
  default: 10,
  lowest: { value: 1, open: false },
};
const TARGET: OptionField = {
  name: "target",
  title: "Score that counts as a success",
  help: "If empty, the reference's score, or else the best found. It can be changed afterwards.",
  kind: "number",
  choices: [],
  default: null,
};

interface BuilderProps {
  initial: Draft;
  datasets: { value: string; label: string }[];
  algorithms: Algorithm[];
  metrics: Metric[];
}

export function Builder({ initial, datasets, algorithms, metrics }: BuilderProps): ReactElement {
  const [draft, setDraft] = useState(initial);
  const change = (changes: Partial<Draft>): void => setDraft({ ...draft, ...changes });
  const request = useMemo(() => toRequest(draft), [draft]);
  const [settled] = useDebouncedValue(request, 200);
  const size = useSize(settled);
  const start = useStartExperiment();
  const { arms } = draft;
  const unused =
    algorithms.find(({ name }) => !arms.some((arm) => arm.algorithm === name)) ?? algorithms[0];
  const shared = FOLDED_FIELDS.filter(({ name }) => name !== "ess" || draft.metric === "bdeu");
  const settings = {
    values: draft.settings,
    onChange: (values: Draft["settings"]) => change({ settings: values }),
  };

  return (
    <Stack>
      <Panel title="Data">
        <SimpleGrid cols={{ base: 1, xs: 2, md: 3 }} spacing="lg">
          <NativeSelect
            label="Dataset"
            data={datasets}
            value={draft.dataset}
            onChange={(event) =>
              change({
                dataset: event.currentTarget.value,
                settings: { ...draft.settings, knowledge: null, target: null },
              })
            }
          />
          <NativeSelect
            label="Metric"
            data={metrics.map(({ name, title }) => ({ value: name, label: title }))}
            value={draft.metric}
            onChange={(event) =>
              change({
                metric: event.currentTarget.value as Draft["metric"],
                settings: { ...draft.settings, target: null },
              })
            }
          />
          <TextInput
            label="Name"
            placeholder="After its searches"
            maxLength={200}
            value={draft.name}
            onChange={(event) => change({ name: event.currentTarget.value })}
          />
        </SimpleGrid>
      </Panel>
      <Panel
        title="Searches"
        description="Each algorithm runs with every combination of the values that you give its options. One combination is a cell."
      >
        <Stack gap="sm">
          {arms.map((arm, place) => (
            <ArmEditor
              key={arm.key}
              arm={arm}
              number={place + 1}
              algorithms={algorithms}
              onChange={(changed) => change({ arms: arms.with(place, changed) })}
              onRemove={
                arms.length > 1 ? () => change({ arms: arms.toSpliced(place, 1) }) : undefined
              }
            />
          ))}
          <Button
            variant="default"
            w="fit-content"
            leftSection={<IconPlus size={16} />}
            onClick={() => change({ arms: [...arms, newArm(arms, unused?.name ?? "")] })}
          >
            Add an algorithm
          </Button>
        </Stack>
      </Panel>
      <Panel title="Repeats and budget">
        <Stack gap="lg">
          <OptionForm fields={[REPEATS, ...BUDGET_FIELDS]} {...settings} />
          <Switch
            label="Equal budgets"
            description="A search that ends early starts afresh until it has used the limit, and keeps its best network. Time is the fairer limit between algorithms, whose evaluations differ in cost."
            checked={draft.equalBudgets}
            onChange={(event) => change({ equalBudgets: event.currentTarget.checked })}
          />
          <OptionForm fields={[TARGET, ...shared]} {...settings} />
        </Stack>
      </Panel>
      <SubmitBar error={size.error ?? (start.variables === request ? start.error : null)}>
        <Text role="status" aria-label="Size" fw={600}>
          {size.data &&
            `${plural(size.data.cells, "cell")} × ${plural(size.data.runs / size.data.cells, "repeat")} = ${plural(size.data.runs, "run")}`}
        </Text>
        <Button
          leftSection={<IconPlayerPlayFilled size={14} />}
          loading={start.isPending}
          onClick={() => start.mutate(request)}
        >
          Start the experiment
        </Button>
      </SubmitBar>
    </Stack>
  );
}
