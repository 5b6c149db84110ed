import {
  Accordion,
  Alert,
  Badge,
  Button,
  Group,
  Paper,
  Radio,
  SimpleGrid,
  Stack,
  Text,
  TextInput,
} from "@mantine/core";
import { useState, type ReactElement } from "react";
import { TbPlayerPlayFilled } from "react-icons/tb";

import {
  AUTO_METRIC,
  useStartRun,
  type Algorithm,
  type Metric,
  type RunRequest,
} from "../../api/runs";
import { Form, Picker, VariableSelect } from "../../components/inputs";
import { optionFields, optionProblem, type OptionValues } from "../../components/options/fields";
import { HELP_BELOW, OptionForm, OptionInputs } from "../../components/options/OptionForm";
import { Panel } from "../../components/Panel";
import { SubmitBar } from "../../components/SubmitBar";
import { Hint } from "../../components/text";
import { useKeptState } from "../../components/useKeptState";
import { useUrlState } from "../../components/useUrlState";
import classes from "./AlgorithmCards.module.css";
import { metricOptionsOf, metricSettings, useSettingFields } from "./settingFields";

interface RunFormProps {
  /** What the form starts with, and sends where it has no field. */
  initial: RunRequest;
  /** The ordering that the search must start from. */
  startFrom: string[] | null;
  variables: readonly string[];
  algorithms: Algorithm[];
  metrics: Metric[];
}

export function RunForm(props: RunFormProps): ReactElement {
  const { initial, startFrom, variables, algorithms, metrics } = props;
  const start = useStartRun(true);
  const offered = algorithms.filter(
    ({ options }) => !startFrom || optionFields(options).some(({ name }) => name === "ordering"),
  );
  const [wanted, setAlgorithm] = useUrlState("algorithm");
  const algorithm = [wanted, initial.algorithm, DEFAULT_ALGORITHM, offered[0]?.name]
    .map((choice) => offered.find(({ name }) => name === choice))
    .find(Boolean) as Algorithm;
  const [settings, setSettings] = useKeptState<OptionValues>("settings", initial);
  const metric = metrics.find(({ name }) => name === settings["metric"]) ?? AUTO_METRIC;
  const [metricOptions, setMetricOptions] = useKeptState("metric", metricOptionsOf(initial));
  const [name, setName] = useKeptState("name", "");
  const [optionSets, setOptionSets] = useKeptState("options", {
    [initial.algorithm ?? ""]: initial.options ?? {},
  });
  const [unfolded, setUnfolded] = useState<string | null>(null);

  const options = optionSets[algorithm.name] ?? {};
  const fields = optionFields(algorithm.options).filter(
    (field) => !startFrom || field.name !== "ordering",
  );
  const budget = useSettingFields(
    ["arc_cost", "time_limit", "max_evaluations", "max_factor_evaluations"],
    metric.name,
  );
  const folded = useSettingFields(["max_parents", "seed"], metric.name);
  const problem = [
    ...[...budget, ...folded].map((field) => optionProblem(field, settings[field.name])),
    ...optionFields(metric.options).map((field) => optionProblem(field, metricOptions[field.name])),
    ...fields.map((field) => optionProblem(field, options[field.name])),
  ].find(Boolean);

  /** What was chosen to go with one metric does not carry over to another. */
  function changeMetric(name: string): void {
    const chosen = ["arc_cost", "max_parents"] as const;
    const untouched = chosen.filter((key) => initial.choice && settings[key] === initial[key]);
    const cleared = Object.fromEntries(untouched.map((key) => [key, undefined]));
    setSettings({ ...settings, ...cleared, metric: name });
  }

  function submit(): void {
    if (problem) return setUnfolded("options");
    start.mutate({
      ...(settings as RunRequest),
      ...metricSettings(metric, metricOptions),
      choice: undefined,
      name: name.trim(),
      algorithm: algorithm.name,
      options: startFrom ? { ...options, ordering: startFrom } : options,
    });
  }

  return (
    <Form onSubmit={submit} noValidate>
      {startFrom && (
        <Alert>
          The search starts from your ordering in the workbench. Only searches over orderings are
          listed.
        </Alert>
      )}
      <Panel title="Algorithm">
        <AlgorithmCards algorithms={offered} value={algorithm.name} onChange={setAlgorithm} />
      </Panel>
      <Panel title="Metric and budget">
        <SimpleGrid cols={{ base: 1, xs: 2, md: 3 }} spacing="lg" verticalSpacing="md">
          <Picker
            label="Metric"
            description={metric.summary}
            inputWrapperOrder={HELP_BELOW}
            choices={[AUTO_METRIC, ...metrics]}
            value={metric.name}
            onChange={changeMetric}
          />
          <OptionInputs
            fields={optionFields(metric.options)}
            values={metricOptions}
            onChange={setMetricOptions}
          />
          <VariableSelect
            label="Variable to predict"
            description="Weak predictors of it count too. No arc changes."
            inputWrapperOrder={HELP_BELOW}
            placeholder="none"
            names={variables}
            value={(settings["target"] ?? null) as string | null}
            onChange={(target) => setSettings({ ...settings, target })}
            clearButtonProps={{ "aria-label": "Predict none" }}
            clearable
          />
          <OptionInputs fields={budget} values={settings} onChange={setSettings} />
        </SimpleGrid>
      </Panel>
      <Paper withBorder>
        <Accordion variant="filled" order={2} value={unfolded} onChange={setUnfolded}>
          <Accordion.Item value="options" bg="none">
            <Accordion.Control>
              <Text span fw={650} fz={17}>
                More options
              </Text>{" "}
              <Text span c="dimmed" size="sm" ml="xs">
                Parent limit, seed and the algorithm's own
              </Text>
            </Accordion.Control>
            <Accordion.Panel>
              <Stack gap="lg">
                <OptionForm fields={folded} values={settings} onChange={setSettings}>
                  <TextInput
                    label="Name"
                    placeholder="none"
                    maxLength={200}
                    value={name}
                    onChange={(event) => setName(event.currentTarget.value)}
                  />
                </OptionForm>
                <OptionForm
                  key={algorithm.name}
                  fields={fields}
                  values={options}
                  variables={variables}
                  onChange={(values) => setOptionSets({ ...optionSets, [algorithm.name]: values })}
                />
              </Stack>
            </Accordion.Panel>
          </Accordion.Item>
        </Accordion>
      </Paper>
      <SubmitBar error={problem ? new Error(problem) : start.error}>
        <Button
          type="submit"
          leftSection={<TbPlayerPlayFilled size={14} />}
          loading={start.isPending}
        >
          Start the search
        </Button>
      </SubmitBar>
    </Form>
  );
}

const DEFAULT_ALGORITHM = "auto";

interface AlgorithmCardsProps {
  algorithms: Algorithm[];
  value: string;
  onChange: (name: string) => void;
}

function AlgorithmCards({ algorithms, value, onChange }: AlgorithmCardsProps): ReactElement {
  return (
    <SimpleGrid
      cols={{ base: 1, xs: 2, md: 3 }}
      spacing="xs"
      role="radiogroup"
      aria-label="Algorithm"
    >
      {algorithms.map(({ name, title, summary }) => (
        <label key={name} className={classes.card}>
          <Radio
            size="xs"
            mt={2}
            name="algorithm"
            value={name}
            aria-label={title}
            aria-describedby={`about-${name}`}
            checked={name === value}
            onChange={() => onChange(name)}
          />
          <div>
            <Group gap={6}>
              <Text size="sm" fw={600}>
                {title}
              </Text>
              {name === DEFAULT_ALGORITHM && <Badge size="sm">Recommended</Badge>}
            </Group>
            <Hint id={`about-${name}`}>{summary}</Hint>
          </div>
        </label>
      ))}
    </SimpleGrid>
  );
}
