import { LARGEST_FIT, NODE_HEIGHT, PANE_MARGIN, type Box, type Size } from "./geometry";
import type { Layers, Seat } from "./layers";

const GAP = 14;
const LAYER_STEP = 48;
const TIGHT_LAYER_STEP = 36;
const FOLD_STEP = 30;
const WIDEST_STEP = 90;
const WIDTH_PER_NODE = 170;

/**
 * Places layers so that labels come out as large as the pane allows. A layer too long for the
 * width folds into interleaved rows, where a plain layered drawing would shrink the whole graph.
 */
export function pack(layers: Layers, pane: Size): Map<string, Box> {
  const room = {
    width: Math.max(pane.width - 2 * PANE_MARGIN, 100),
    height: Math.max(pane.height - 2 * PANE_MARGIN, 100),
  };
  let zoom = LARGEST_FIT;
  // Layers move closer together before labels shrink below their full size.
  const step = (): number => (zoom > 0.97 ? LAYER_STEP : TIGHT_LAYER_STEP);
  while (heightOf(layers, room.width / zoom, step()) > room.height / zoom) zoom *= 0.97;
  const longest = Math.max(
    ...layers.map((layer) => Math.max(lengthOf(layer), WIDTH_PER_NODE * layer.length)),
  );
  const width = Math.min(room.width / zoom, longest);
  const stretch = Math.min(
    room.height / zoom / heightOf(layers, width, step()),
    WIDEST_STEP / step(),
  );

  const boxes = new Map<string, Box>();
  let y = 0;
  for (const layer of layers) {
    for (const row of fold(layer, width)) {
      for (const { name, ...seat } of settle(row, width)) boxes.set(name, { ...seat, y });
      y += FOLD_STEP * stretch;
    }
    y += (step() - FOLD_STEP) * stretch;
  }
  return boxes;
}

function lengthOf(row: Seat[]): number {
  return row.reduce((sum, seat) => sum + seat.width + GAP, -GAP);
}

function heightOf(layers: Layers, width: number, step: number): number {
  const folds = layers.reduce((sum, layer) => sum + fold(layer, width).length - 1, 0);
  return NODE_HEIGHT + Math.max(layers.length - 1, 0) * step + folds * FOLD_STEP;
}

function fold(layer: Seat[], width: number): Seat[][] {
  for (let count = Math.ceil(lengthOf(layer) / width); ; count++) {
    const rows = [...Map.groupBy(layer, (_, place) => place % count).values()];
    if (count >= layer.length || rows.every((row) => lengthOf(row) <= width)) return rows;
  }
}

/** Moves a row's nodes as little as keeps them apart and inside, by pooling those that touch. */
function settle(row: Seat[], width: number): Seat[] {
  const runs: { seats: Seat[]; left: number }[] = [];
  const leftOf = (seats: Seat[]): number => {
    let [offset, wanted] = [0, 0];
    for (const seat of seats) {
      wanted += seat.x * width - seat.width / 2 - offset;
      offset += seat.width + GAP;
    }
    return Math.max(0, Math.min(wanted / seats.length, width - lengthOf(seats)));
  };
  for (const seat of row) {
    let seats = [seat];
    for (let last = runs.at(-1); last; last = runs.at(-1)) {
      if (last.left + lengthOf(last.seats) + GAP <= leftOf(seats)) break;
      seats = [...last.seats, ...seats];
      runs.pop();
    }
    runs.push({ seats, left: leftOf(seats) });
  }
  return runs.flatMap(({ seats, left }) =>
    seats.map((seat, place) => ({
      name: seat.name,
      width: seat.width,
      x: left + lengthOf(seats.slice(0, place + 1)) - seat.width / 2,
    })),
  );
}
