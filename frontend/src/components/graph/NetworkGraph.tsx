import { Box, Center, Menu } from "@mantine/core";
import {
  useEffect,
  useEffectEvent,
  useMemo,
  useRef,
  useState,
  useSyncExternalStore,
  type KeyboardEvent,
  type ReactElement,
  type ReactNode,
} from "react";

import { plural } from "../format";
import { Waiting } from "../Loaded";
import { usePalette } from "../palette";
import { SavePicture } from "../SavePicture";
import { markovBlanket, type GraphArc } from "./arcs";
import { GraphCanvas } from "./canvas";
import { LARGE_GRAPH, type Point } from "./geometry";
import { GraphToolbar } from "./GraphToolbar";
import { graphSvg } from "./svg";
import type { GraphView } from "./view";

interface NetworkGraphProps {
  /** From `useGraphView`. Panes with the same view share positions, pan and zoom. */
  view: GraphView;
  variables: readonly string[];
  arcs: readonly GraphArc[];
  /** Any CSS height, toolbar included. */
  height: number | string;
  fileName: string;
  selected: string | null;
  onSelect: (variable: string | null) => void;
  /** Menu items for a right-click on an arc. */
  arcMenu?: (arc: GraphArc) => ReactNode;
  /** More controls for the toolbar. */
  controls?: ReactNode;
  /** What is being waited for, until the first layout. */
  waitingFor?: string;
}

const PAN_KEYS: Record<string, [number, number]> = {
  ArrowLeft: [60, 0],
  ArrowRight: [-60, 0],
  ArrowUp: [0, 60],
  ArrowDown: [0, -60],
};

export function NetworkGraph(props: NetworkGraphProps): ReactElement {
  const { view, variables, arcs, height, fileName, selected, onSelect, arcMenu } = props;
  const palette = usePalette();
  const container = useRef<HTMLDivElement>(null);
  const canvas = useRef<GraphCanvas>(null);
  const [focused, setFocused] = useState(false);
  const [menu, setMenu] = useState<{ arc: GraphArc; at: Point; opened: boolean } | null>(null);
  const drawn = useSyncExternalStore(view.subscribe, () => view.boxes.size > 0);
  const large = variables.length > LARGE_GRAPH;
  const focus = useMemo(
    () => (focused && selected !== null ? markovBlanket(selected, arcs) : null),
    [focused, selected, arcs],
  );
  const select = useEffectEvent(onSelect);

  useEffect(() => {
    if (!container.current) return;
    const created = new GraphCanvas(container.current, view, large, {
      select: (variable) => select(variable),
      arcMenu: (arc, at) => setMenu({ arc, at, opened: true }),
    });
    canvas.current = created;
    return () => created.destroy();
  }, [view, large]);
  useEffect(() => canvas.current?.paint(palette), [view, large, palette]);
  useEffect(
    () => canvas.current?.show({ variables, arcs, selected, focus }),
    [view, variables, arcs, selected, focus],
  );

  function find(variable: string | null): void {
    onSelect(variable);
    if (variable === null) return;
    if (focused) view.fit(markovBlanket(variable, arcs));
    else view.reveal(variable);
  }

  function changeFocus(on: boolean): void {
    setFocused(on);
    view.fit(on && selected !== null ? markovBlanket(selected, arcs) : undefined);
  }

  function pan(event: KeyboardEvent): void {
    const step = PAN_KEYS[event.key];
    if (!step) return;
    event.preventDefault();
    view.panBy(...step);
  }

  function drawSvg(): string {
    const boxes = [...view.boxes].filter(([name]) => variables.includes(name));
    return graphSvg(new Map(boxes), arcs, palette);
  }

  const arcCount = arcs.filter((arc) => arc.kind !== "deleted").length;
  return (
    <Box h={height} display="flex" style={{ flexDirection: "column" }}>
      <GraphToolbar
        view={view}
        variables={variables}
        selected={selected}
        onFind={find}
        focused={focus !== null}
        onFocus={changeFocus}
        controls={props.controls}
        save={<SavePicture subject="graph" fileName={fileName} drawSvg={drawSvg} />}
      />
      <Box pos="relative" flex={1} mih={0}>
        <div
          ref={container}
          role="img"
          aria-label={`Network of ${plural(variables.length, "variable")} and ${plural(arcCount, "arc")}`}
          aria-busy={!drawn}
          tabIndex={0}
          onKeyDown={pan}
          style={{ position: "absolute", inset: 0, overflow: "hidden" }}
        />
        {!drawn && (
          <Center pos="absolute" inset={0}>
            <Waiting>{props.waitingFor ?? "Laying out the graph…"}</Waiting>
          </Center>
        )}
        {menu && arcMenu && (
          <Menu
            key={`${menu.at.x} ${menu.at.y}`}
            opened={menu.opened}
            onChange={(opened) => setMenu({ ...menu, opened })}
            position="bottom-start"
          >
            <Menu.Target>
              <Box
                component="button"
                aria-label="Arc menu"
                tabIndex={-1}
                pos="absolute"
                left={menu.at.x}
                top={menu.at.y}
                w={1}
                h={1}
                p={0}
                opacity={0}
              />
            </Menu.Target>
            <Menu.Dropdown>{arcMenu(menu.arc)}</Menu.Dropdown>
          </Menu>
        )}
      </Box>
    </Box>
  );
}
