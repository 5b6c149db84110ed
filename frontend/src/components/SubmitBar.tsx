import { Group, Stack } from "@mantine/core";
import type { ReactElement, ReactNode } from "react";

import { ErrorAlert } from "./Loaded";

interface Props {
  error: Error | null;
  children: ReactNode;
}

/** A long form's button, and why it was refused, kept in view while the form scrolls. */
export function SubmitBar({ error, children }: Props): ReactElement {
  return (
    <Stack gap="xs" pos="sticky" bottom={0} py="sm" my={-12} bg="var(--page)" style={{ zIndex: 2 }}>
      <ErrorAlert error={error} />
      <Group justify="flex-end">{children}</Group>
    </Stack>
  );
}
