import { Button, Stack, Text } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { useMemo, type ReactElement } from "react";
import { TbPlayerPlayFilled, TbPlus } from "react-icons/tb";

import type { Algorithm } from "../../api/runs";
import { plural } from "../../components/format";
import { Flag } from "../../components/inputs";
import { optionFields, type OptionField } from "../../components/options/fields";
import { OptionForm } from "../../components/options/OptionForm";
import { Panel } from "../../components/Panel";
import { SubmitBar } from "../../components/SubmitBar";
import { useKeptState } from "../../components/useKeptState";
import { useSettingFields } from "../new-run/settingFields";
import { ArmEditor } from "./ArmEditor";
import { DataPanel, type DataChoices } from "./DataPanel";
import { draftProblem, hasOneScale, LIMITS, newArm, toRequest, type Draft } from "./draft";
import { Notes } from "./Notes";
import { useSize, useStartExperiment } from "./queries";

const REPEATS: OptionField = {
  name: "repeats",
  title: "Repeats",
  help: "Runs in each cell, every one with a seed of its own.",
  kind: "integer",
  lowest: { value: 1, open: false },
  highest: { value: 1000, open: false },
};
const TARGET: OptionField = {
  name: "target",
  title: "Score that counts as a success",
  help: "If empty, the reference's score, or else the best found. It can be changed afterwards.",
  kind: "number",
};

interface BuilderProps extends DataChoices {
  initial: Draft;
  algorithms: Algorithm[];
}

export function Builder({ initial, algorithms, ...choices }: BuilderProps): ReactElement {
  const [draft, setDraft] = useKeptState("experiment", initial);
  const change = (changes: Partial<Draft>): void => setDraft({ ...draft, ...changes });
  const problem = draftProblem(draft, algorithms);
  const request = useMemo(() => (problem ? null : toRequest(draft)), [draft, problem]);
  const [settled] = useDebouncedValue(request, 200);
  const size = useSize(settled);
  const start = useStartExperiment();
  const { arms } = draft;
  const unused =
    algorithms.find(({ name }) => !arms.some((arm) => arm.algorithm === name)) ?? algorithms[0];
  const usual = draft.equalBudgets && LIMITS.every((name) => draft.settings[name] == null);
  const budget = useSettingFields(LIMITS).map((field, place) =>
    usual && place === 0 ? { ...field, default: "2,000 × variables²" } : field,
  );
  const chosen = choices.metrics.filter(({ name }) => draft.metrics.includes(name));
  const shared = [
    ...useSettingFields(
      ["arc_cost", "max_parents", "seed"],
      draft.metrics.find((name) => name === "auto"),
    ),
    ...chosen.flatMap(({ options }) => optionFields(options)).filter(({ name }) => name === "ess"),
  ];
  const settings = {
    values: draft.settings,
    onChange: (values: Draft["settings"]) => change({ settings: values }),
  };
  const refusal = size.error ?? (start.variables === request ? start.error : null);

  return (
    <Stack>
      <DataPanel draft={draft} onChange={change} {...choices} />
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
            leftSection={<TbPlus size={16} />}
            onClick={() => change({ arms: [...arms, newArm(arms, unused?.name ?? "")] })}
          >
            Add an algorithm
          </Button>
        </Stack>
      </Panel>
      <Panel title="Repeats and budget">
        <Stack gap="lg">
          <OptionForm fields={[REPEATS, ...budget]} {...settings} />
          <Flag
            label="Equal budgets"
            description="A search that ends early starts afresh until it has used the limit, and keeps its best network. Factor evaluations are fair between algorithms; time also measures their code and the machine."
            value={draft.equalBudgets}
            onChange={(equalBudgets) => change({ equalBudgets })}
          />
          <OptionForm fields={hasOneScale(draft) ? [TARGET, ...shared] : shared} {...settings} />
        </Stack>
      </Panel>
      <Notes notes={!problem && size.data?.advice ? [size.data.advice] : []} />
      <SubmitBar error={problem ? new Error(problem) : refusal}>
        <Text role="status" aria-label="Size" fw={600}>
          {start.isPending && draft.networks.length > 0
            ? `Drawing the samples: ${Math.round(100 * start.share)}%`
            : size.data &&
              !problem &&
              `${plural(size.data.cells, "cell")} × ${plural(size.data.runs / size.data.cells, "repeat")} = ${plural(size.data.runs, "run")}`}
        </Text>
        <Button
          leftSection={<TbPlayerPlayFilled size={14} />}
          loading={start.isPending}
          disabled={!request}
          onClick={() => request && start.mutate(request)}
        >
          Start the experiment
        </Button>
      </SubmitBar>
    </Stack>
  );
}
