import { CloseButton, Group, Select, TagsInput } from "@mantine/core";
import { useState, type ReactElement } from "react";

import { ChoiceForm, SEARCHABLE, type FormProps } from "./ChoiceForm";
import { valuesOf } from "./values";

export function WhereForm(props: FormProps): ReactElement {
  const { preparation, profile } = props.dataset;
  const [conditions, setConditions] = useState(Object.entries(preparation.where ?? {}));
  const free = profile.columns.filter(
    ({ name, kind }) =>
      (kind === "category" || valuesOf(profile, name).length > 0) &&
      !conditions.some(([taken]) => taken === name),
  );
  const complete = conditions.every(([, values]) => values.length > 0);
  return (
    <ChoiceForm
      {...props}
      about="A row is kept if it has one of the chosen values in each of these columns."
      preparation={complete ? { ...preparation, where: Object.fromEntries(conditions) } : null}
    >
      {conditions.map(([name, values], place) => (
        <Group key={name} gap="xs" align="flex-end" wrap="nowrap">
          <TagsInput
            splitChars={[]}
            limit={100}
            flex={1}
            label={name}
            placeholder={values.length ? undefined : "Choose or type the values to keep"}
            data={[...new Set(valuesOf(profile, name))]}
            value={values}
            onChange={(chosen) => setConditions(conditions.with(place, [name, chosen]))}
          />
          <CloseButton
            mb={4}
            aria-label={`Remove the condition on ${name}`}
            onClick={() => setConditions(conditions.toSpliced(place, 1))}
          />
        </Group>
      ))}
      <Select
        key={conditions.length}
        label="Add a column"
        placeholder="Choose a column"
        data={free.map(({ name }) => name)}
        value={null}
        onChange={(name) => name !== null && setConditions([...conditions, [name, []]])}
        {...SEARCHABLE}
      />
    </ChoiceForm>
  );
}
