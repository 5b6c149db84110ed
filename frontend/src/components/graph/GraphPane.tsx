import { useRef, useSyncExternalStore, type KeyboardEvent, type ReactElement } from "react";

import { plural } from "../format";
import { usePalette } from "../palette";
import { ArcLine } from "./ArcLine";
import type { ArcEnds } from "./arcs";
import { Drawing, type Content } from "./Drawing";
import { border, LARGE_GRAPH } from "./geometry";
import classes from "./GraphPane.module.css";
import { usePanAndZoom } from "./usePanAndZoom";
import { usePointer, type Connection, type PointerActions } from "./usePointer";
import type { GraphView, Scene } from "./view";

interface GraphPaneProps extends Content, PointerActions {
  view: GraphView;
  scene: Scene;
  selected: string | null;
  selectedArc?: ArcEnds | null;
  focus: ReadonlySet<string> | null;
}

const PAN_KEYS: Record<string, [number, number]> = {
  ArrowLeft: [60, 0],
  ArrowRight: [-60, 0],
  ArrowUp: [0, 60],
  ArrowDown: [0, -60],
};
const [ANSWERS_FROM_ZOOM, NAMES_FROM_ZOOM] = [0.55, 0.22];

/** The drawing, under the view's pan and zoom. */
export function GraphPane(props: GraphPaneProps): ReactElement {
  const { view, scene, variables, arcs, nodes, strengthLabels, selected, selectedArc, focus } =
    props;
  const pane = useRef<HTMLDivElement>(null);
  const palette = usePalette();
  const { zoom, pan } = useSyncExternalStore(view.subscribe, () => view.viewport);
  const { handlers, connection } = usePointer(view, props, props);
  usePanAndZoom(pane, view);

  function onKeyDown(event: KeyboardEvent): void {
    const step = PAN_KEYS[event.key];
    if (!step) return;
    event.preventDefault();
    view.panBy(...step);
  }

  const large = scene.boxes.size > LARGE_GRAPH;
  const tiny = large && zoom < NAMES_FROM_ZOOM;
  const arcCount = arcs.filter((arc) => arc.kind !== "deleted").length;
  return (
    <div
      ref={pane}
      role="img"
      aria-label={`Network of ${plural(variables.length, "variable")} and ${plural(arcCount, "arc")}`}
      aria-busy={scene.boxes.size === 0}
      tabIndex={0}
      className={classes.pane}
      data-takes-states={props.onState && ""}
      data-takes-values={props.onValue && ""}
      onKeyDown={onKeyDown}
      {...handlers}
    >
      {/* A layer of its own is panned without painting it again, at the cost of crisp text. */}
      <div
        className={classes.sheet}
        style={{ translate: `${pan.x}px ${pan.y}px`, willChange: large ? "translate" : undefined }}
      >
        <svg width={1} height={1} aria-hidden>
          <g data-zoom={zoom} transform={`scale(${zoom})`}>
            <Drawing
              {...{ scene, variables, arcs, nodes, strengthLabels, palette }}
              {...{ selected, selectedArc, focus }}
              detail={zoom >= ANSWERS_FROM_ZOOM ? "answers" : tiny ? "boxes" : "names"}
              clickableArcs={!tiny && Boolean(props.onSelectArc ?? props.onArcMenu)}
              connectable={Boolean(props.onConnect)}
            />
            {connection && <NewArc connection={connection} scene={scene} />}
          </g>
        </svg>
      </div>
    </div>
  );
}

function NewArc({
  connection,
  scene,
}: {
  connection: Connection;
  scene: Scene;
}): ReactElement | null {
  const palette = usePalette();
  const { from, at, to } = connection;
  const [start, end] = [scene.boxes.get(from), to === undefined ? to : scene.boxes.get(to)];
  if (!start) return null;
  const route = end ? scene.router.route(start, end) : [border(start, at), at];
  return (
    <ArcLine
      arc={{ from, to: to ?? "" }}
      route={route}
      palette={palette}
      emphasis={end ? "chosen" : "touched"}
    />
  );
}
