import { Anchor, Group, Stack, Text } from "@mantine/core";
import { IconInfoCircle } from "@tabler/icons-react";
import { Fragment, type ReactElement } from "react";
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
        <Group key={note.text} gap={6} wrap="nowrap" align="flex-start" c="dimmed" role="note">
          <IconInfoCircle size={15} style={{ flex: "none", marginTop: 2 }} />
          <Text fz={13} style={{ overflowWrap: "anywhere" }}>
            {note.text}
            {note.remedies.map(({ label }, place) => (
              <Fragment key={label}>
                {place > 0 ? " · " : " "}
                <Anchor component="button" inherit fw={550} onClick={() => onRemedy(note, label)}>
                  {label}
                </Anchor>
              </Fragment>
            ))}
          </Text>
        </Group>
      ))}
    </Stack>
  );
}
