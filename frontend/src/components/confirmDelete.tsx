import { Text } from "@mantine/core";
import { modals } from "@mantine/modals";

/** Asks before deleting `what`, and says what goes with it. */
export function confirmDelete(what: string, consequence: string, onConfirm: () => void): void {
  modals.openConfirmModal({
    title: `Delete ${what}?`,
    children: <Text size="sm">{consequence} This cannot be undone.</Text>,
    labels: { confirm: "Delete", cancel: "Cancel" },
    confirmProps: { color: "red" },
    onConfirm,
  });
}
