import { Button, Stack, Text } from "@mantine/core";
import type { ReactElement, ReactNode } from "react";

import type { Dataset } from "../../../api/datasets";
import type { Preparation } from "../choices";

export interface FormProps {
  dataset: Dataset;
  busy: boolean;
  onApply: (preparation: Preparation) => void;
}

interface ChoiceFormProps extends FormProps {
  about: string;
  /** Null while the form is incomplete. */
  preparation: Preparation | null;
  children: ReactNode;
}

export function ChoiceForm(props: ChoiceFormProps): ReactElement {
  const { about, preparation, busy, onApply, children } = props;
  return (
    <Stack
      component="form"
      onSubmit={(event) => {
        event.preventDefault();
        if (preparation) onApply(preparation);
      }}
    >
      <Text size="sm" c="dimmed">
        {about}
      </Text>
      {children}
      <Button type="submit" ml="auto" loading={busy} disabled={!preparation}>
        Apply
      </Button>
    </Stack>
  );
}

export const SEARCHABLE = { searchable: true, limit: 100 };
