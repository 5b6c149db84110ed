import {
  NativeSelect,
  SegmentedControl,
  Select,
  Stack,
  Switch,
  Tabs,
  TextInput,
  type ComboboxItem,
  type NativeSelectProps,
  type SegmentedControlProps,
  type SelectProps,
  type StackProps,
  type SwitchProps,
  type TextInputProps,
} from "@mantine/core";
import type { ReactElement, SyntheticEvent } from "react";
import { TbSearch } from "react-icons/tb";

import { useUrlChoice } from "./useUrlState";
import { useChoices } from "./variableLabels";

type FormProps = Omit<StackProps, "onSubmit"> & { onSubmit: () => void; noValidate?: boolean };

/** Enter submits it, and the page stays. */
export function Form({ onSubmit, ...stack }: FormProps): ReactElement {
  function submit(event: SyntheticEvent): void {
    event.preventDefault();
    onSubmit();
  }
  return <Stack component="form" onSubmit={submit} {...stack} />;
}

interface SearchFieldProps extends Omit<TextInputProps, "onChange"> {
  label: string;
  onChange: (text: string) => void;
}

export function SearchField({ label, onChange, ...input }: SearchFieldProps): ReactElement {
  const look = { size: "xs", placeholder: label, leftSection: <TbSearch size={14} /> };
  return (
    <TextInput
      {...look}
      aria-label={label}
      {...input}
      onChange={({ target }) => onChange(target.value)}
    />
  );
}

export interface Titled {
  name: string;
  title: string;
  disabled?: boolean;
}

/** The words for each value, or a list in which a bare text is its own words. */
type Choices = Record<string, string> | readonly (Titled | string)[];

function dataOf(choices: Choices): ComboboxItem[] {
  const list =
    choices instanceof Array
      ? choices
      : Object.entries(choices).map(([name, title]): Titled => ({ name, title }));
  return list.map((each) =>
    typeof each === "string"
      ? { value: each, label: each }
      : { value: each.name, label: each.title, disabled: each.disabled },
  );
}

interface PickerProps<Value> extends Omit<NativeSelectProps, "value" | "onChange" | "data"> {
  choices: Choices;
  /** The words for null, which then comes first. */
  none?: string;
  value: Value;
  onChange: (value: Value) => void;
}

/** The browser's own list to choose from. */
export function Picker<Value extends string | null>(props: PickerProps<Value>): ReactElement {
  const { choices, none, value, onChange, ...select } = props;
  const data = dataOf(choices);
  return (
    <NativeSelect
      {...select}
      data={none === undefined ? data : [{ value: "", label: none }, ...data]}
      value={value ?? ""}
      onChange={({ target }) => onChange((none ? target.value || null : target.value) as Value)}
    />
  );
}

interface SegmentsProps<Value> extends Pick<SegmentedControlProps, "size" | "fullWidth"> {
  label: string;
  choices: Choices;
  value: Value;
  onChange: (value: Value) => void;
}

export function Segments<Value extends string>(props: SegmentsProps<Value>): ReactElement {
  const { label, choices, ...control } = props;
  const data = dataOf(choices) as ComboboxItem<Value>[];
  return <SegmentedControl size="xs" aria-label={label} data={data} {...control} />;
}

interface FlagProps extends Omit<SwitchProps, "value" | "onChange"> {
  value: boolean;
  onChange: (value: boolean) => void;
}

/** A switch that takes and gives a value, as the other inputs do. */
export function Flag({ value, onChange, ...look }: FlagProps): ReactElement {
  return <Switch {...look} checked={value} onChange={({ target }) => onChange(target.checked)} />;
}

/** The tabs of a narrow panel, each under its name in the address. */
export function TabList({ names }: { names: readonly string[] }): ReactElement {
  const look = { px: 2, fz: `clamp(11px, 3vw, ${names.length > 7 ? 11.5 : 13}px)`, fw: 550 };
  return (
    <Tabs.List grow px={4}>
      {names.map((name) => (
        <Tabs.Tab key={name} value={name} {...look}>
          {name.charAt(0).toUpperCase() + name.slice(1)}
        </Tabs.Tab>
      ))}
    </Tabs.List>
  );
}

/** A switch between two values in the address. */
export function UrlSwitch(props: {
  label: string;
  name: string;
  choices: readonly [string, string];
  on: string;
}): ReactElement {
  const [value, setValue] = useUrlChoice(props.name, props.choices);
  const flip = (): void => setValue(props.choices.find((choice) => choice !== value) ?? null);
  return <Switch size="xs" label={props.label} checked={value === props.on} onChange={flip} />;
}

/** Chooses one of a network's variables, of which there may be a thousand. */
export function VariableSelect(props: SelectProps & { names: readonly string[] }): ReactElement {
  const { names, ...select } = props;
  const data = useChoices(names).sort((a, b) => a.label.localeCompare(b.label));
  return (
    <Select data={data} limit={200} searchable nothingFoundMessage="No such variable" {...select} />
  );
}
