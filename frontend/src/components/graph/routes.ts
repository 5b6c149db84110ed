/** Arcs go round nodes: one that passes behind a node reads as two. */

import {
  between,
  border,
  contains,
  distance,
  passesThrough,
  type Box,
  type Point,
} from "./geometry";

/** From the parent's border to the child's, in steps short enough to look like a curve. */
export type Route = Point[];

const BENDS = [20, -20, 40, -40, 64, -64, 96, -96];
const CLEARANCE = 2;
const CORNER_MARGIN = 6;
const LANE_WIDTH = 4;
const TURN_COST = 25;
const ROUNDING = 16;
const MOST_CORNERS_TRIED = 80;
const MOST_NODES_AVOIDED = 300;

/** Routes among boxes that stay put. It remembers them, so that arcs do not jump as others come. */
export class Router {
  private readonly known = new Map<Box, Map<Box, Route>>();
  private readonly lanes = new Map<string, number>();
  private readonly obstacles: readonly Box[];

  constructor(boxes: readonly Box[]) {
    this.obstacles = boxes.length > MOST_NODES_AVOIDED ? [] : boxes;
  }

  route(from: Box, to: Box): Route {
    const known = this.known.get(from) ?? new Map<Box, Route>();
    const route = known.get(to) ?? this.find(from, to);
    this.known.set(from, known.set(to, route));
    return route;
  }

  private find(from: Box, to: Box): Route {
    const others = this.obstacles.filter((box) => !contains(box, from) && !contains(box, to));
    const clear = (route: Route, margin: number): boolean =>
      route.every((point, place) => !inTheWay(others, route[place - 1] ?? point, point, margin));
    const straight = [border(from, to), border(to, from)];
    if (clear(straight, 2 * CLEARANCE)) return straight;
    for (const bend of BENDS.filter((each) => Math.abs(each) < 0.5 * distance(from, to))) {
      const route = bent(from, to, bend);
      if (clear(route, 2 * CLEARANCE)) return route;
    }
    const corners = cornersPassed(from, to, others);
    if (!corners?.length) return straight;
    const apart = corners.map((corner) => this.inFreeLane(corner));
    const candidates = [
      rounded(from, apart, to, 4 * ROUNDING),
      rounded(from, apart, to, ROUNDING),
      rounded(from, corners, to, ROUNDING),
    ];
    return candidates.find((route) => clear(route, 1)) ?? rounded(from, corners, to, CLEARANCE);
  }

  /** Arcs that turn at one corner keep apart, so that each can be followed. */
  private inFreeLane(corner: Corner): Point {
    const key = `${corner.x} ${corner.y}`;
    const lane = this.lanes.get(key) ?? 0;
    this.lanes.set(key, lane + 1);
    const out = LANE_WIDTH * ((lane + 1) % 4);
    return {
      x: corner.x + out * Math.sign(corner.x - corner.box.x),
      y: corner.y + out * Math.sign(corner.y - corner.box.y),
    };
  }
}

function inTheWay(boxes: readonly Box[], from: Point, to: Point, margin: number): Box | undefined {
  return boxes.find((box) => passesThrough(box, from, to, margin));
}

function curve(start: Point, control: Point, end: Point, steps: number): Point[] {
  return Array.from({ length: steps + 1 }, (_, step) =>
    between(
      between(start, control, step / steps),
      between(control, end, step / steps),
      step / steps,
    ),
  );
}

function bent(from: Box, to: Box, bend: number): Route {
  const share = bend / distance(from, to);
  const control = {
    x: (from.x + to.x) / 2 - share * (to.y - from.y),
    y: (from.y + to.y) / 2 + share * (to.x - from.x),
  };
  return curve(border(from, control), control, border(to, control), 12);
}

function rounded(from: Box, turns: readonly Point[], to: Box, radius: number): Route {
  const [start, end] = [border(from, turns[0] ?? to), border(to, turns.at(-1) ?? from)];
  const curves = turns.flatMap((turn, place) => {
    const towards = (other: Point): Point =>
      between(turn, other, Math.min(0.5, radius / distance(turn, other)));
    return curve(towards(turns[place - 1] ?? start), turn, towards(turns[place + 1] ?? end), 6);
  });
  return [start, ...curves, end];
}

interface Corner extends Point {
  box: Box;
}

interface Step {
  at: Point;
  length: number;
  /** The length so far and straight on to the end. */
  estimate: number;
  corners: Corner[];
}

/** A* over the corners of nodes, looking only at nodes that turn out to be in the way. */
function cornersPassed(from: Point, to: Point, boxes: readonly Box[]): Corner[] | null {
  const open: Step[] = [{ at: from, length: 0, estimate: 0, corners: [] }];
  const reached = new Map<string, number>();
  for (let tried = 0; tried < MOST_CORNERS_TRIED; tried++) {
    const step = open.sort((a, b) => b.estimate - a.estimate).pop();
    if (!step) break;
    const first = inTheWay(boxes, step.at, to, CLEARANCE);
    if (!first) return step.corners;
    const blocking = new Set([first]);
    for (const box of blocking) {
      for (const corner of cornersOf(box)) {
        const key = `${corner.x} ${corner.y}`;
        const length = step.length + distance(step.at, corner) + TURN_COST;
        if (length >= (reached.get(key) ?? Infinity)) continue;
        const next = inTheWay(boxes, step.at, corner, CLEARANCE);
        if (next) blocking.add(next);
        else {
          reached.set(key, length);
          const estimate = length + 1.2 * distance(corner, to);
          open.push({ at: corner, length, estimate, corners: [...step.corners, corner] });
        }
      }
    }
  }
  return null;
}

function cornersOf(box: Box): Corner[] {
  const [dx, dy] = [box.width / 2 + CORNER_MARGIN, box.height / 2 + CORNER_MARGIN];
  return [-dx, dx].flatMap((x) => [-dy, dy].map((y) => ({ x: box.x + x, y: box.y + y, box })));
}

export function lengthOf(route: Route): number {
  return route.reduce((sum, point, place) => sum + distance(route[place - 1] ?? point, point), 0);
}

/** The route as far as `length` along it. */
export function upTo(route: Route, length: number): Route {
  let left = Math.max(length, 0);
  for (const [place, point] of route.entries()) {
    const last = route[place - 1] ?? point;
    const step = distance(last, point);
    if (step > left) return [...route.slice(0, place), between(last, point, left / step)];
    left -= step;
  }
  return route;
}

export function pointAt(route: Route, share: number): Point {
  return upTo(route, share * lengthOf(route)).at(-1) ?? { x: 0, y: 0 };
}
