import { Menu, Modal } from "@mantine/core";
import type { ReactElement } from "react";
import { TbChevronDown } from "react-icons/tb";

import type { Note } from "../../../api/datasets";
import { Dropdown, SmallButton } from "../../../components/buttons";
import { useUrlState } from "../../../components/useUrlState";
import { listed, NoteLine, remediesOf, type Link } from "../Notes";
import type { PreparingProps } from "../usePreparing";
import { GapCodesForm } from "./GapCodesForm";
import { HeldOutForm } from "./HeldOutForm";
import { InterventionsForm } from "./InterventionsForm";
import { PanelForm } from "./PanelForm";
import { RulesForm } from "./RulesForm";
import { WeightForm } from "./WeightForm";
import { WhereForm } from "./WhereForm";

const PARAMETER = "choose";
const FORMS = [
  { name: "gap_markers", title: "Mark gap codes", Form: GapCodesForm },
  { name: "where", title: "Keep only some rows", Form: WhereForm },
  { name: "weight", title: "Counts or weights", Form: WeightForm },
  { name: "group", also: ["time", "lags"], title: "Groups and time", Form: PanelForm },
  { name: "interventions", title: "Interventions", Form: InterventionsForm },
  { name: "held_out", title: "Hold out rows", Form: HeldOutForm },
  { name: "rules_off", title: "What is recognised", Form: RulesForm },
];

/** The choices that few tables need. */
export function MoreChoices({ dataset, change }: PreparingProps): ReactElement {
  const [opened, open] = useUrlState(PARAMETER);
  const form = FORMS.find(({ name }) => name === opened);
  const chevron = <TbChevronDown size={14} />;
  return (
    <>
      <Dropdown button={<SmallButton rightSection={chevron}>More choices</SmallButton>}>
        {FORMS.map(({ name, title }) => (
          <Menu.Item key={name} onClick={() => open(name)}>
            {title}…
          </Menu.Item>
        ))}
      </Dropdown>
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

/** The notes about the whole table. One about these choices also leads back to their form. */
export function TableNotes({ dataset, change }: PreparingProps): ReactElement {
  const [, open] = useUrlState(PARAMETER);
  const { preparation, profile } = dataset;
  const { gap_markers = [] } = preparation;

  function linksOf(note: Note): Link[] {
    const form = FORMS.find(({ name, also = [] }) =>
      note.remedies.some(({ change }) => [name, ...also].some((key) => key in change)),
    );
    const remedies = remediesOf(note, { dataset, change });
    return form ? [...remedies, ["Change…", () => open(form.name)]] : remedies;
  }

  return (
    <>
      {profile.notes
        .filter(({ column }) => column === null || column === profile.weights?.column)
        .map((note) => (
          <NoteLine key={note.text} links={linksOf(note)}>
            {note.text}
          </NoteLine>
        ))}
      {gap_markers.length > 0 && (
        <NoteLine links={[["Change…", () => open("gap_markers")]]}>
          Gap codes in every column: {listed(gap_markers)}.
        </NoteLine>
      )}
    </>
  );
}
