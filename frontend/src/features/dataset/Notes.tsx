import { Anchor, Group, Stack, Text } from "@mantine/core";
import { IconInfoCircle } from "@tabler/icons-react";
import { Fragment, type ReactElement, type ReactNode } from "react";

import type { Note } from "../../api/datasets";

interface NotesProps {
  notes: readonly Note[];
  onRemedy: (note: Note, label: string) => void;
}

/** What the import decided, each with the ways to decide otherwise. */
export function Notes({ notes, onRemedy }: NotesProps): ReactElement {
  return (
    <Stack gap={3}>
      {notes.map((note) => (
        <NoteLine
          key={note.text}
          links={note.remedies.map(({ label }) => [label, () => onRemedy(note, label)])}
        >
          {note.text}
        </NoteLine>
      ))}
    </Stack>
  );
}

export type Link = [label: string, onClick: () => void];

interface NoteLineProps {
  links?: Link[];
  children: ReactNode;
}

export function NoteLine({ links = [], children }: NoteLineProps): ReactElement {
  return (
    <Group gap={6} wrap="nowrap" align="flex-start" c="dimmed" role="note">
      <IconInfoCircle size={15} style={{ flex: "none", marginTop: 2 }} />
      <Text fz={13} style={{ overflowWrap: "anywhere" }}>
        {children}
        {links.map(([label, onClick], place) => (
          <Fragment key={label}>
            {place > 0 ? " · " : " "}
            <Anchor component="button" inherit fw={550} onClick={onClick}>
              {label}
            </Anchor>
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
