import { NativeSelect } from "@mantine/core";
import { useState, type ReactElement } from "react";

import { formatNumber } from "../../../components/format";
import { ChoiceForm, type FormProps } from "./ChoiceForm";

const SHARES = [0, 0.1, 0.2, 0.3, 0.5];

export function HeldOutForm(props: FormProps): ReactElement {
  const { preparation } = props.dataset;
  const present = preparation.held_out ?? 0;
  const [chosen, setChosen] = useState(present);
  const shares = [...new Set([...SHARES, present])].sort().map((share) => ({
    value: String(share),
    label: share ? `${formatNumber(share * 100)}% of the rows` : "None",
  }));
  return (
    <ChoiceForm
      {...props}
      about="These rows are hidden from the search, to judge how well a network predicts new cases."
      preparation={{ ...preparation, held_out: chosen }}
    >
      <NativeSelect
        label="Held-out rows"
        data={shares}
        value={String(chosen)}
        onChange={({ target }) => setChosen(Number(target.value))}
      />
    </ChoiceForm>
  );
}
