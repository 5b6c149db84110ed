import { useEffect, useState } from "react";

import type { GraphArc } from "./arcs";
import { fitViewport, type Box, type Point, type Size, type Viewport } from "./geometry";
import { layOut } from "./layout";
import type { Structure } from "./overlay";

export type ViewChange = "layout" | "drag" | "viewport";

/** Where nodes are, and the pan and zoom. Panes that are given the same view move together. */
export class GraphView {
  boxes = new Map<string, Box>();
  viewport: Viewport = { zoom: 1, pan: { x: 0, y: 0 } };
  private pane: Size = { width: 760, height: 560 };
  private network: Structure = { variables: [], arcs: [] };
  private stage: string | null = null;
  private dragged = false;
  private steered = false;
  private layouts = 0;
  private readonly listeners = new Set<(change: ViewChange) => void>();

  subscribe = (listener: (change: ViewChange) => void): (() => void) => {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };

  /** Notes the arcs that a layout would use, and lays out if the stage or the variables are new. */
  follow(network: Structure, stage: string | null): void {
    const sameVariables =
      JSON.stringify(network.variables) === JSON.stringify(this.network.variables);
    if (stage === null) return;
    const due = !sameVariables || (stage !== this.stage && !this.dragged);
    this.network = network;
    this.stage = stage;
    if (due) void this.layOut();
  }

  async layOut(): Promise<void> {
    const number = ++this.layouts;
    const boxes = await layOut(this.network, this.pane);
    if (number !== this.layouts) return;
    this.boxes = boxes;
    this.dragged = false;
    this.fit();
    this.announce("layout");
  }

  drag(name: string, to: Point): void {
    const box = this.boxes.get(name);
    if (!box) return;
    this.boxes.set(name, { ...box, ...to });
    this.dragged = true;
    this.announce("drag");
  }

  resize(pane: Size): void {
    this.pane = pane;
    if (!this.steered) this.fit();
  }

  /** Brings the named variables into view, or all of them. */
  fit(names?: Iterable<string>): void {
    const boxes = [...(names ?? this.boxes.keys())].flatMap((name) => this.boxes.get(name) ?? []);
    this.steer(fitViewport(boxes, this.pane));
    this.steered = names !== undefined;
  }

  /** Centres on a variable, unless it can be read already. */
  reveal(name: string): void {
    const box = this.boxes.get(name);
    if (!box) return;
    const { zoom, pan } = this.viewport;
    const [x, y] = [box.x * zoom + pan.x, box.y * zoom + pan.y];
    const inside = x > 0 && x < this.pane.width && y > 0 && y < this.pane.height;
    if (!inside || zoom < 0.6) this.fit([name]);
  }

  zoomBy(factor: number): void {
    const { zoom, pan } = this.viewport;
    const [x, y] = [this.pane.width / 2, this.pane.height / 2];
    this.steer({
      zoom: zoom * factor,
      pan: { x: x - (x - pan.x) * factor, y: y - (y - pan.y) * factor },
    });
  }

  panBy(dx: number, dy: number): void {
    const { zoom, pan } = this.viewport;
    this.steer({ zoom, pan: { x: pan.x + dx, y: pan.y + dy } });
  }

  steer(viewport: Viewport): void {
    this.viewport = viewport;
    this.steered = true;
    this.announce("viewport");
  }

  private announce(change: ViewChange): void {
    for (const listener of this.listeners) listener(change);
  }
}

/**
 * Lays the variables out by `arcs` once for each `stage`, such as "running" and "ended", and not
 * while it is null. In between, and once a node has been dragged, nodes stay put.
 */
export function useGraphView(
  variables: readonly string[],
  arcs: readonly GraphArc[],
  stage: string | null = "first",
): GraphView {
  const [view] = useState(() => new GraphView());
  useEffect(() => view.follow({ variables, arcs }, stage), [view, variables, arcs, stage]);
  return view;
}
