import cytoscape, { type Core, type EdgeSingular, type NodeSingular } from "cytoscape";

import type { Palette } from "../palette";
import { arcKey, type GraphArc } from "./arcs";
import { bendAround, type Point } from "./geometry";
import { arcWidth, nodeLabel } from "./look";
import { stylesheet } from "./stylesheet";
import type { GraphView, ViewChange } from "./view";

export interface Scene {
  variables: readonly string[];
  arcs: readonly GraphArc[];
  selected: string | null;
  /** Everything outside this set fades. */
  focus: Set<string> | null;
}

export interface CanvasEvents {
  select: (variable: string | null) => void;
  arcMenu: (arc: GraphArc, at: Point) => void;
}

// Cytoscape adds an inline stylesheet, which the content security policy forbids, unless it finds
// an element of this name. The one rule in it is set on the container instead.
document.head.append(
  Object.assign(document.createElement("meta"), { id: "__________cytoscape_stylesheet" }),
);

const nodeId = (name: string): string => `node ${name}`;

/** Keeps one Cytoscape canvas in step with a scene and a view, changing only what differs. */
export class GraphCanvas {
  private readonly cy: Core;
  private readonly observer: ResizeObserver;
  private readonly unsubscribe: () => void;
  private scene: Scene = { variables: [], arcs: [], selected: null, focus: null };
  private following = false;
  private held = false;

  constructor(
    private readonly container: HTMLElement,
    private readonly view: GraphView,
    large: boolean,
    events: CanvasEvents,
  ) {
    this.cy = cytoscape({
      container,
      ...structuredClone(view.viewport),
      minZoom: 0.02,
      maxZoom: 4,
      autounselectify: true,
      boxSelectionEnabled: false,
      textureOnViewport: large,
    });
    this.listen(events);
    this.unsubscribe = view.subscribe((change) => this.follow(change));
    const measure = (): void => {
      if (!container.clientWidth) return;
      view.resize({ width: container.clientWidth, height: container.clientHeight });
    };
    measure();
    this.observer = new ResizeObserver(measure);
    this.observer.observe(container);
  }

  paint(palette: Palette): void {
    this.cy.style(stylesheet(palette));
  }

  show(scene: Scene): void {
    this.scene = scene;
    this.draw(false);
  }

  destroy(): void {
    this.observer.disconnect();
    this.unsubscribe();
    this.cy.destroy();
  }

  private listen(events: CanvasEvents): void {
    const { cy, view, container } = this;
    const nameOf = (node: NodeSingular): string => node.data("name") as string;
    cy.on("tap", ({ target }) => {
      if (target === cy) events.select(null);
      else if ((target as NodeSingular).isNode()) events.select(nameOf(target as NodeSingular));
    });
    cy.on("cxttap taphold", "edge", ({ target, renderedPosition }) =>
      events.arcMenu((target as EdgeSingular).scratch("_arc") as GraphArc, renderedPosition),
    );
    cy.on("drag", "node", ({ target }: { target: NodeSingular }) =>
      view.drag(nameOf(target), target.position()),
    );
    cy.on("viewport", () => {
      if (!this.following) view.steer({ zoom: cy.zoom(), pan: { ...cy.pan() } });
    });
    // Arcs find their way round nodes again when the drag is over, not on every move.
    cy.on("grab", () => (this.held = true));
    cy.on("free", () => {
      this.held = false;
      this.draw(false);
    });
    cy.on("mouseover", "node", ({ target }) => (container.title = nameOf(target as NodeSingular)));
    cy.on("mouseout", "node", () => container.removeAttribute("title"));
  }

  private follow(change: ViewChange): void {
    if (change !== "viewport") {
      if (!this.held || change === "layout") this.draw(true);
      return;
    }
    this.following = true;
    this.cy.viewport(structuredClone(this.view.viewport));
    this.following = false;
  }

  private draw(moved: boolean): void {
    const { cy, scene } = this;
    const boxes = new Map([...this.view.boxes].filter(isAmong(scene.variables)));
    const obstacles = [...boxes.values()];
    const faded = (...names: string[]): boolean =>
      names.some((name) => scene.focus?.has(name) === false);
    const kept = new Set<string>();
    cy.batch(() => {
      for (const [name, { x, y, width }] of boxes) {
        const id = nodeId(name);
        let node = cy.getElementById(id);
        if (node.empty()) {
          node = cy.add({ data: { id, name, label: nodeLabel(name), width }, position: { x, y } });
        } else if (moved) node.position({ x, y });
        node.toggleClass("chosen", name === scene.selected).toggleClass("faded", faded(name));
        kept.add(id);
      }
      for (const arc of scene.arcs) {
        const [from, to] = [boxes.get(arc.from), boxes.get(arc.to)];
        if (!from || !to) continue;
        const id = arcKey(arc.from, arc.to);
        let edge = cy.getElementById(id);
        const routed = edge.nonempty() && edge.scratch("_ends") === endsKey(from, to) && !moved;
        const look = {
          kind: arc.kind ?? "plain",
          undirected: arc.undirected ?? false,
          undecidable: arc.undecidable ?? false,
          width: arcWidth(arc),
          bend: routed ? (edge.data("bend") as number) : bendAround(from, to, obstacles),
        };
        if (edge.empty()) {
          edge = cy.add({
            data: { id, source: nodeId(arc.from), target: nodeId(arc.to), ...look },
          });
        } else if (Object.entries(look).some(([key, value]) => edge.data(key) !== value)) {
          edge.data(look);
        }
        Object.assign(edge.scratch() as object, { _arc: arc, _ends: endsKey(from, to) });
        edge.toggleClass("faded", faded(arc.from, arc.to));
        kept.add(id);
      }
      cy.remove(cy.elements().filter((element) => !kept.has(element.id())));
    });
  }
}

function isAmong(variables: readonly string[]): (entry: [string, unknown]) => boolean {
  const names = new Set(variables);
  return ([name]) => names.has(name);
}

function endsKey(from: Point, to: Point): string {
  return [from.x, from.y, to.x, to.y].join();
}
