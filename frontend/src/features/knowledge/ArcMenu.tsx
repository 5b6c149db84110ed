import { Menu } from "@mantine/core";
import type { ReactNode } from "react";
import type { IconType } from "react-icons";
import { TbArrowBackUp, TbArrowsExchange, TbBan, TbLock, TbUnlink } from "react-icons/tb";

import type { Run } from "../../api/runs";
import type { GraphArc } from "../../components/graph/arcs";
import { Named } from "../../components/variableLabels";
import { ruleOf, withEarlier, withRule, type Arc } from "./knowledge";
import { useRunWith, type Edit } from "./useKnowledge";

export function ArcMenu({ run, arc: { from, to } }: { run: Run; arc: GraphArc }): ReactNode {
  const runWith = useRunWith(run);
  const arc: Arc = [from, to];
  const reverse: Arc = [to, from];
  const rule = ruleOf(run.settings.knowledge ?? {}, arc);
  const item = (label: string, Icon: IconType, edit: Edit): ReactNode => (
    <Menu.Item leftSection={<Icon size={15} />} onClick={() => runWith.mutate(edit)}>
      {label}
    </Menu.Item>
  );
  return (
    <>
      <Menu.Label maw={300} style={{ overflowWrap: "anywhere" }}>
        <Named name={from} /> → <Named name={to} />
        {rule && ` (${rule})`}
      </Menu.Label>
      {rule !== "required" &&
        item("Require and run again", TbLock, (old) => withRule(old, arc, "required"))}
      {item("Reverse and run again", TbArrowsExchange, (old) => withRule(old, reverse, "required"))}
      {rule !== "forbidden" &&
        item("Forbid and run again", TbBan, (old) => withRule(old, arc, "forbidden"))}
      {item("Forbid both directions and run again", TbUnlink, (old) =>
        withRule(withRule(old, arc, "forbidden"), reverse, "forbidden"),
      )}
      {rule && item("Free it and run again", TbArrowBackUp, (old) => withRule(old, arc, null))}
      <OrderItems run={run} arc={arc} />
    </>
  );
}

/** Settles a direction without requiring the arc. */
export function OrderItems({ run, arc: [from, to] }: { run: Run; arc: Arc }): ReactNode {
  const runWith = useRunWith(run);
  const ways: Arc[] = [
    [from, to],
    [to, from],
  ];
  return (
    <>
      <Menu.Label>I know which came first</Menu.Label>
      {ways.map((pair) => (
        <Menu.Item key={pair[0]} onClick={() => runWith.mutate((old) => withEarlier(old, pair))}>
          <Named name={pair[0]} /> did: run again
        </Menu.Item>
      ))}
    </>
  );
}
