import { Button, Group, List, Stack } from "@mantine/core";
import { useHotkeys } from "@mantine/hooks";
import type { ReactElement } from "react";
import { TbArrowBackUp } from "react-icons/tb";

import { useOpenNetwork } from "../../api/networks";
import { useRun } from "../../api/runs";
import { Dropdown, SmallButton } from "../../components/buttons";
import { askName } from "../../components/confirm";
import { Figure } from "../../components/Figure";
import { formatGain, formatScore, orDash } from "../../components/format";
import type { GraphArc } from "../../components/graph/arcs";
import { VariableSelect } from "../../components/inputs";
import { ErrorAlert } from "../../components/Loaded";
import { Notes } from "../../components/Notes";
import { Hint } from "../../components/text";
import { ArcMenu } from "../knowledge/ArcMenu";
import { connection, wordEdit, type Edit } from "./edits";
import { arcBetween, type Study } from "./useStudy";

export function EditPanel(props: Study): ReactElement {
  const { network, editing } = props;
  const { edits, arcs, refit, refusal, keep } = editing;
  const open = useOpenNetwork(true);
  const undo = (): void => keep(Math.max(edits.length - 1, 0));
  useHotkeys([["mod+Z", undo]]);

  function save(): void {
    askName("Save as a new network", `${network.name} (edited)`.slice(0, 200), (name) =>
      open.mutateAsync({ network_id: network.id, arcs: arcs ?? [], name }),
    );
  }

  return (
    <Stack gap="sm">
      <Hint size="sm">
        Drag from a node's handle to another node to add an arc. Click an arc to delete or reverse
        it.
      </Hint>
      <ArcControls {...props} />
      <ErrorAlert error={refusal} />
      {edits.length > 0 && (
        <>
          <Group gap="lg">
            <Figure label="Change in score" help="Against the saved network. Higher is better.">
              {orDash(refit?.score_change, formatGain)}
            </Figure>
            <Figure label="Score with the edits">{orDash(refit?.score, formatScore)}</Figure>
          </Group>
          <List type="ordered" size="sm" aria-label="Edits" style={{ overflowWrap: "anywhere" }}>
            {edits.map((edit, place) => (
              <List.Item key={place}>{wordEdit(edit)}</List.Item>
            ))}
          </List>
          {refit && refit.refitted.length > 0 && (
            <Hint>Refitted: {refit.refitted.join(", ")}.</Hint>
          )}
          <Notes notes={refit?.notes} />
        </>
      )}
      <Group gap="xs">
        <SmallButton
          leftSection={<TbArrowBackUp size={15} />}
          disabled={edits.length === 0}
          onClick={undo}
        >
          Undo
        </SmallButton>
        <SmallButton disabled={edits.length < 2} onClick={() => keep(0)}>
          Undo all
        </SmallButton>
        <Button size="xs" ml="auto" disabled={!refit} onClick={save}>
          Save as a new network…
        </Button>
      </Group>
    </Stack>
  );
}

function ArcControls({ network, arcs, names, editing, ends, onEnds }: Study): ReactElement {
  const { from, to } = ends;
  const end = { size: "xs", names };
  const arc = arcBetween(ends);
  const drawing = arc && connection(arcs, arc.from, arc.to);
  const button = (label: string, edit: Edit): ReactElement => (
    <SmallButton disabled={editing.busy} onClick={() => editing.make(edit)}>
      {label}
    </SmallButton>
  );
  return (
    <>
      <Group gap="xs" grow>
        <VariableSelect
          {...end}
          label="From"
          value={from}
          onChange={(from) => onEnds({ from, to })}
        />
        <VariableSelect {...end} label="To" value={to} onChange={(to) => onEnds({ from, to })} />
      </Group>
      {arc && (
        <Group gap="xs">
          {drawing &&
            button(drawing.action === "add" ? "Add the arc" : "Turn the arc this way", drawing)}
          {!drawing && button("Delete the arc", { action: "delete", ...arc })}
          {!drawing && button("Reverse the arc", { action: "reverse", ...arc })}
          {network.run_id !== null && <RuleMenu runId={network.run_id} arc={arc} />}
        </Group>
      )}
    </>
  );
}

/** Makes an arc a rule for the search that found the network, and runs that again. */
function RuleMenu({ runId, arc }: { runId: string; arc: GraphArc }): ReactElement {
  const run = useRun(runId).data;
  const button = <SmallButton disabled={!run}>Run again with this rule…</SmallButton>;
  return <Dropdown button={button}>{run && <ArcMenu run={run} arc={arc} />}</Dropdown>;
}
