export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

/** A node: its centre and width. */
export interface Box extends Point {
  width: number;
}

export const NODE_HEIGHT = 22;
export const FONT_SIZE = 12;

/** Above this many nodes arcs are straight and updates are rarer. */
export const LARGE_GRAPH = 150;

const BENDS = [0, 24, -24, 48, -48, 80, -80, 120, -120];

export function contains(box: Box, { x, y }: Point, margin: number): boolean {
  return (
    Math.abs(x - box.x) < box.width / 2 + margin && Math.abs(y - box.y) < NODE_HEIGHT / 2 + margin
  );
}

/** The control point of an arc that is bent sideways by `bend`, as Cytoscape places it. */
export function controlPoint(from: Point, to: Point, bend: number): Point {
  const length = Math.hypot(to.x - from.x, to.y - from.y) || 1;
  return {
    x: (from.x + to.x) / 2 - (bend * (to.y - from.y)) / length,
    y: (from.y + to.y) / 2 + (bend * (to.x - from.x)) / length,
  };
}

export function alongCurve(from: Point, control: Point, to: Point, share: number): Point {
  const [a, b, c] = [(1 - share) ** 2, 2 * share * (1 - share), share ** 2];
  return { x: a * from.x + b * control.x + c * to.x, y: a * from.y + b * control.y + c * to.y };
}

/** Where the line from a node's centre towards a point leaves the node. */
export function border(box: Box, towards: Point): Point {
  const [dx, dy] = [towards.x - box.x, towards.y - box.y];
  const share = Math.min(box.width / 2 / Math.abs(dx), NODE_HEIGHT / 2 / Math.abs(dy), 1);
  return { x: box.x + dx * share, y: box.y + dy * share };
}

/** The least bend that passes behind the fewest nodes: such an arc reads as two. */
export function bendAround(from: Box, to: Box, boxes: readonly Box[]): number {
  if (boxes.length > LARGE_GRAPH) return 0;
  const others = boxes.filter((box) => box !== from && box !== to);
  const length = Math.hypot(to.x - from.x, to.y - from.y);
  const steps = Math.ceil(length / 10);
  const frame = bounds(boxes);
  const outside = ({ x, y }: Point): boolean =>
    Math.max(frame.x - x, x - frame.x - frame.width, frame.y - y, y - frame.y - frame.height) >
    PANE_MARGIN / 2;
  let best = { bend: 0, hits: Infinity };
  for (const bend of BENDS.filter((each) => Math.abs(each) < 0.75 * length)) {
    const control = controlPoint(from, to, bend);
    const [start, end] = [border(from, control), border(to, control)];
    const path = Array.from({ length: steps }, (_, step) =>
      alongCurve(start, control, end, step / steps),
    );
    if (path.some(outside)) continue;
    const hits = others.filter((box) => path.some((point) => contains(box, point, 4))).length;
    if (hits < best.hits) best = { bend, hits };
    if (hits === 0) break;
  }
  return best.bend;
}

export function bounds(boxes: readonly Box[]): Point & Size {
  if (boxes.length === 0) return { x: 0, y: 0, width: 1, height: 1 };
  const x = Math.min(...boxes.map((box) => box.x - box.width / 2));
  const y = Math.min(...boxes.map((box) => box.y - NODE_HEIGHT / 2));
  return {
    x,
    y,
    width: Math.max(...boxes.map((box) => box.x + box.width / 2)) - x,
    height: Math.max(...boxes.map((box) => box.y + NODE_HEIGHT / 2)) - y,
  };
}

export interface Viewport {
  zoom: number;
  pan: Point;
}

export const PANE_MARGIN = 16;
export const LARGEST_FIT = 1.2;

export function fitViewport(boxes: readonly Box[], pane: Size): Viewport {
  const { x, y, width, height } = bounds(boxes);
  const zoom = Math.min(
    LARGEST_FIT,
    Math.max(pane.width - 2 * PANE_MARGIN, 1) / width,
    Math.max(pane.height - 2 * PANE_MARGIN, 1) / height,
  );
  const pan = {
    x: pane.width / 2 - zoom * (x + width / 2),
    y: pane.height / 2 - zoom * (y + height / 2),
  };
  return { zoom, pan };
}
