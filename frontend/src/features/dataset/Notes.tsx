import { Group, Text } from "@mantine/core";
import { Fragment, type ReactElement, type ReactNode } from "react";
import { TbInfoCircle } from "react-icons/tb";

import type { Note } from "../../api/datasets";
import { LinkButton } from "../../components/text";
import { withRemedy } from "./choices";
import type { PreparingProps } from "./usePreparing";

export type Link = [label: string, onClick: () => void];

/** The ways to decide otherwise than a note of the import says. */
export function remediesOf(note: Note, { dataset, change }: PreparingProps): Link[] {
  const apply = (label: string): void => change.apply(withRemedy(dataset.preparation, note, label));
  return note.remedies.map(({ label }) => [label, () => apply(label)]);
}

interface NoteLineProps {
  links?: Link[];
  children: ReactNode;
}

export function NoteLine({ links = [], children }: NoteLineProps): ReactElement {
  return (
    <Group gap={6} wrap="nowrap" align="flex-start" c="dimmed" role="note">
      <TbInfoCircle size={15} style={{ flex: "none", marginTop: 2 }} />
      <Text fz={13} style={{ overflowWrap: "anywhere" }}>
        {children}
        {links.map(([label, onClick], place) => (
          <Fragment key={label}>
            {place > 0 ? " · " : " "}
            <LinkButton fw={550} onClick={onClick}>
              {label}
            </LinkButton>
          </Fragment>
        ))}
      </Text>
    </Group>
  );
}

/** Such as "a, b, c and 4 more". */
export function listed(names: readonly string[], most = 6): string {
  const shown =
    names.length > most ? [...names.slice(0, most), `${names.length - most} more`] : names;
  return new Intl.ListFormat("en-GB").format(shown);
}
