import { Button, Chip, Group, Input, Paper, Stack, TextInput } from "@mantine/core";
import type { ReactElement } from "react";
import { TbX } from "react-icons/tb";

import type { Algorithm } from "../../api/runs";
import { IconButton } from "../../components/buttons";
import { Flag, Picker } from "../../components/inputs";
import { wordValue, type OptionField } from "../../components/options/fields";
import { OptionForm } from "../../components/options/OptionForm";
import { Hint } from "../../components/text";
import { useSettingFields } from "../new-run/settingFields";
import { fieldsOf, LIMITS, readValues, usualBudget, type ArmDraft } from "./draft";

interface ArmEditorProps {
  arm: ArmDraft;
  /** Counted from 1. */
  number: number;
  algorithms: Algorithm[];
  onChange: (arm: ArmDraft) => void;
  onRemove?: () => void;
}

export function ArmEditor(props: ArmEditorProps): ReactElement {
  const { arm, number, algorithms, onChange, onRemove } = props;
  const fields = fieldsOf(algorithms, arm.algorithm);
  const algorithm = algorithms.find(({ name }) => name === arm.algorithm);
  const limits = useSettingFields(LIMITS);
  const keeping = (keep: (name: string) => boolean): ArmDraft["options"] =>
    Object.fromEntries(Object.entries(arm.options).filter(([name]) => keep(name)));
  const setValues = (name: string, values: string[] | string): void =>
    onChange({ ...arm, options: { ...arm.options, [name]: values } });

  function changeAlgorithm(name: string): void {
    const offered = fieldsOf(algorithms, name).map((field) => field.name);
    onChange({
      ...arm,
      algorithm: name,
      label: "",
      budget: usualBudget(name),
      options: keeping((option) => offered.includes(option)),
    });
  }

  return (
    <Paper withBorder p="sm" role="group" aria-label={`Search ${number}`}>
      <Stack gap="sm">
        <Group gap="xs" align="flex-end">
          <Picker
            label="Algorithm"
            choices={algorithms}
            value={arm.algorithm}
            onChange={changeAlgorithm}
          />
          <Picker
            label="Vary or set an option"
            none="Choose…"
            choices={fields.filter(({ name, kind }) => kind !== "names" && !(name in arm.options))}
            value=""
            onChange={(name) => setValues(name, [])}
          />
          <TextInput
            label="Label"
            placeholder={algorithm?.title}
            maxLength={80}
            value={arm.label}
            onChange={(event) => onChange({ ...arm, label: event.currentTarget.value })}
          />
          <Flag
            label="Its own budget"
            mb={8}
            value={Boolean(arm.budget)}
            onChange={(own) => onChange({ ...arm, budget: own ? {} : undefined })}
          />
          {onRemove && (
            <Button variant="subtle" color="gray" ml="auto" onClick={onRemove}>
              Remove
            </Button>
          )}
        </Group>
        <Hint mt={-6}>{algorithm?.summary}</Hint>
        {Object.entries(arm.options).map(([name, given]) => {
          const field = fields.find((each) => each.name === name);
          if (!field) return null;
          return (
            <Group key={name} gap="xs" wrap="nowrap" align="flex-end">
              <ValuesInput {...{ field, given }} onChange={(next) => setValues(name, next)} />
              <IconButton
                icon={TbX}
                mb={4}
                label={`Use the default for ${field.title}`}
                onClick={() => onChange({ ...arm, options: keeping((other) => other !== name) })}
              />
            </Group>
          );
        })}
        {arm.budget && (
          <OptionForm
            fields={limits}
            values={arm.budget}
            onChange={(budget) => onChange({ ...arm, budget })}
          />
        )}
      </Stack>
    </Paper>
  );
}

interface ValuesInputProps {
  field: OptionField;
  given: ArmDraft["options"][string];
  onChange: (values: string[] | string) => void;
}

function ValuesInput({ field, given, onChange }: ValuesInputProps): ReactElement {
  const values = [given]
    .flat()
    .filter((value) => value !== null)
    .map(String);
  const text = values.join("; ");
  const wording = {
    label: field.title,
    description: `${field.help} Default: ${wordValue(field.default)}.`,
    flex: 1,
    miw: 0,
  };
  if (field.kind === "names") return <TextInput {...wording} value={text} readOnly />;
  if (field.kind === "integer" || field.kind === "number") {
    return (
      <TextInput
        {...wording}
        placeholder="Type values, with spaces between"
        autoComplete="off"
        value={text}
        error={readValues(field, text).problem}
        onChange={(event) => onChange(event.currentTarget.value)}
      />
    );
  }
  const choices = field.kind === "boolean" ? ["false", "true"] : (field.choices ?? []);
  const all = values.length === choices.length;
  return (
    <Input.Wrapper {...wording} labelElement="div" role="group" aria-label={field.title}>
      <Chip.Group
        multiple
        value={values}
        onChange={(picked) => onChange(choices.filter((choice) => picked.includes(choice)))}
      >
        <Group gap={6} mt={6}>
          {choices.map((choice) => (
            <Chip key={choice} value={choice} variant="light">
              {field.kind === "boolean" ? wordValue(choice === "true") : choice}
            </Chip>
          ))}
          <Button size="compact-sm" variant="subtle" onClick={() => onChange(all ? [] : choices)}>
            {all ? "None" : "All"}
          </Button>
        </Group>
      </Chip.Group>
    </Input.Wrapper>
  );
}
