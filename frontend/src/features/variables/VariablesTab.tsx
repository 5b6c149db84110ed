import type { ReactElement } from "react";

import type { RunTabProps } from "../run/tabs";
import { runFamilies } from "./useFamily";
import { VariableView } from "./VariableView";

export function VariablesTab({ run, selected, onSelect }: RunTabProps): ReactElement {
  return (
    <VariableView {...{ selected, onSelect }} names={run.variables} families={runFamilies(run)} />
  );
}
