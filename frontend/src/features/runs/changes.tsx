import { Button, Group, TextInput } from "@mantine/core";
import { modals } from "@mantine/modals";
import { useMutation, useQueryClient } from "@tanstack/react-query";

import { api, unwrap } from "../../api/client";
import { confirmDelete } from "../../components/confirmDelete";

/** Gives a function that asks for a run's new name. */
export function useRenameRun(): (id: string, name: string) => void {
  const client = useQueryClient();
  const rename = useMutation({
    mutationFn: ({ id, name }: { id: string; name: string }) =>
      unwrap(api.PATCH("/api/runs/{run_id}", { params: { path: { run_id: id } }, body: { name } })),
    async onSuccess() {
      modals.closeAll();
      await client.invalidateQueries({ queryKey: ["runs"] });
    },
  });
  return (id, name) =>
    modals.open({
      title: "Rename the run",
      children: (
        <form action={(form) => rename.mutate({ id, name: String(form.get("name")).trim() })}>
          <TextInput name="name" label="Name" defaultValue={name} maxLength={200} data-autofocus />
          <Group justify="flex-end" mt="md">
            <Button type="submit">Save</Button>
          </Group>
        </form>
      ),
    });
}

/** Gives a function that deletes runs, after asking. */
export function useDeleteRuns(onDeleted: () => void): (ids: string[], what: string) => void {
  const client = useQueryClient();
  const remove = useMutation({
    async mutationFn(ids: string[]) {
      for (const id of ids) {
        await unwrap(api.DELETE("/api/runs/{run_id}", { params: { path: { run_id: id } } }));
      }
    },
    onSuccess: onDeleted,
    onSettled: () => client.invalidateQueries({ queryKey: ["runs", "list"] }),
  });
  return (ids, what) =>
    confirmDelete(what, "The network and the record of its search go too. The dataset stays.", () =>
      remove.mutate(ids),
    );
}
