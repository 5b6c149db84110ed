import { api, unwrap, type Schemas } from "../../api/client";
import { at } from "../../api/datasets";
import { useDatasetChange, type Change } from "./changes";

export type ReferenceEdit =
  | { file: File }
  | { choice: Schemas["ReferenceChoice"] }
  | { pairing: Record<string, string>; based_on: string }
  | null;

/** Null removes the reference. */
export function useReferenceEdit(id: string): Change<ReferenceEdit> {
  return useDatasetChange(id, (edit: ReferenceEdit) => {
    const path = "/api/datasets/{dataset_id}/reference";
    if (edit === null) return unwrap(api.DELETE(path, at(id)));
    if ("choice" in edit)
      return unwrap(api.PUT(`${path}/choice`, { ...at(id), body: edit.choice }));
    if ("pairing" in edit) {
      const params = { ...at(id).params, query: { based_on: edit.based_on } };
      return unwrap(api.PUT(`${path}/pairing`, { params, body: edit.pairing }));
    }
    const form = new FormData();
    form.set("file", edit.file);
    return unwrap(api.PUT(path, { ...at(id), body: { file: "" }, bodySerializer: () => form }));
  });
}
