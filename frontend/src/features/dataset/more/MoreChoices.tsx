import { Button, Menu, Modal } from "@mantine/core";
import { IconChevronDown } from "@tabler/icons-react";
import type { ReactElement } from "react";

import { plural } from "../../../components/format";
import { useUrlState } from "../../../components/useUrlState";
import { listed, NoteLine } from "../Notes";
import type { PreparingProps } from "../usePreparing";
import { GapCodesForm } from "./GapCodesForm";
import { InterventionsForm } from "./InterventionsForm";
import { WeightForm } from "./WeightForm";
import { WhereForm } from "./WhereForm";

const PARAMETER = "choose";
const FORMS = [
  { name: "gaps", title: "Mark gap codes", Form: GapCodesForm },
  { name: "where", title: "Keep only some rows", Form: WhereForm },
  { name: "weight", title: "Counts or weights", Form: WeightForm },
  { name: "interventions", title: "Interventions", Form: InterventionsForm },
];

/** The choices that few tables need. */
export function MoreChoices({ dataset, change }: PreparingProps): ReactElement {
  const [opened, open] = useUrlState(PARAMETER);
  const form = FORMS.find(({ name }) => name === opened);
  return (
    <>
      <Menu position="bottom-end">
        <Menu.Target>
          <Button variant="default" size="xs" rightSection={<IconChevronDown size={14} />}>
            More choices
          </Button>
        </Menu.Target>
        <Menu.Dropdown>
          {FORMS.map(({ name, title }) => (
            <Menu.Item key={name} onClick={() => open(name)}>
              {title}…
            </Menu.Item>
          ))}
        </Menu.Dropdown>
      </Menu>
      {form && (
        <Modal opened size="lg" title={form.title} onClose={() => open(null)}>
          <form.Form
            dataset={dataset}
            busy={change.isPending}
            onApply={(preparation) => change.apply(preparation, () => open(null))}
          />
        </Modal>
      )}
    </>
  );
}

/** Those of the choices that are in force, each with the way back to its form. */
export function RolesInForce({ dataset: { preparation, profile } }: PreparingProps): ReactElement {
  const [, open] = useUrlState(PARAMETER);
  const { gap_markers = [], where = {}, interventions } = preparation;
  const conditions = Object.entries(where).map(([name, values]) => `${name}: ${values.join(", ")}`);
  const set = new Set(Object.values(interventions?.targets ?? {}).flat());
  const words = {
    gaps: gap_markers.length > 0 && `Gaps in every column: ${listed(gap_markers)}.`,
    where: conditions.length > 0 && `Only rows with ${conditions.join("; ")}.`,
    weight: profile.weights && `Rows are weighted by ${profile.weights.column}.`,
    interventions: interventions && `${interventions.column} sets ${plural(set.size, "variable")}.`,
  };
  return (
    <>
      {Object.entries(words).map(
        ([name, text]) =>
          text && (
            <NoteLine key={name} links={[["Change", () => open(name)]]}>
              {text}
            </NoteLine>
          ),
      )}
    </>
  );
}
