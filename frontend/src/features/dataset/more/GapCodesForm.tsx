import { MultiSelect, TagsInput } from "@mantine/core";
import { useState, type ReactElement } from "react";

import { withGapCodes } from "../choices";
import { ChoiceForm, SEARCHABLE, type FormProps } from "./ChoiceForm";

export function GapCodesForm(props: FormProps): ReactElement {
  const { preparation, profile } = props.dataset;
  const [codes, setCodes] = useState(preparation.gap_markers ?? []);
  const [names, setNames] = useState<string[]>([]);
  const chosen = profile.columns.filter(({ name }) => names.includes(name));
  return (
    <ChoiceForm
      {...props}
      about="Codes such as 999 or -99 stand for an answer that is missing."
      preparation={
        chosen.length > 0
          ? withGapCodes(preparation, chosen, codes)
          : { ...preparation, gap_markers: codes }
      }
    >
      <TagsInput
        label="Codes"
        description="Press Enter after each."
        data={[...new Set(profile.columns.flatMap(({ likely_gaps = [] }) => likely_gaps))]}
        splitChars={[]}
        value={codes}
        onChange={setCodes}
      />
      <MultiSelect
        label="In the columns"
        placeholder={names.length ? undefined : "Every column"}
        data={profile.columns.map(({ name }) => name)}
        value={names}
        onChange={setNames}
        {...SEARCHABLE}
      />
    </ChoiceForm>
  );
}
