import { PICTURE_FONT, type Palette } from "../palette";
import { ARC_KINDS, type GraphArc } from "./arcs";
import {
  alongCurve,
  bendAround,
  border,
  bounds,
  controlPoint,
  FONT_SIZE,
  NODE_HEIGHT,
  type Box,
  type Point,
} from "./geometry";
import { arcWidth, DASHES, nodeLabel } from "./look";

const MARGIN = 48;
const KEY_STEP = 100;

/** The drawing as a file of its own, with a key where there is an overlay. */
export function graphSvg(
  boxes: Map<string, Box>,
  arcs: readonly GraphArc[],
  palette: Palette,
): string {
  const all = [...boxes.values()];
  const frame = bounds(all);
  const kinds = ARC_KINDS.filter((kind) => arcs.some((arc) => arc.kind === kind));
  const [x, y] = [frame.x - MARGIN, frame.y - MARGIN];
  const width = Math.ceil(Math.max(frame.width, kinds.length * KEY_STEP) + 2 * MARGIN);
  const height = Math.ceil(frame.height + 2 * MARGIN);
  const curves = arcs.map((arc) => {
    const [from, to] = [boxes.get(arc.from), boxes.get(arc.to)];
    if (!from || !to) return "";
    const control = controlPoint(from, to, bendAround(from, to, all));
    return curve(arc, border(from, control), control, border(to, control), palette);
  });
  const key = kinds.map((kind, place) => {
    const at = (dx: number): Point => ({ x: frame.x + place * KEY_STEP + dx, y: y + height - 16 });
    const line = curve({ from: "", to: "", kind }, at(0), at(16), at(32), palette);
    return line + text(kind, at(62), palette);
  });
  const nodes = [...boxes].map(
    ([name, box]) =>
      `<g><title>${escape(name)}</title><rect x="${box.x - box.width / 2}" ` +
      `y="${box.y - NODE_HEIGHT / 2}" width="${box.width}" height="${NODE_HEIGHT}" rx="6" ` +
      `fill="${palette.node}" stroke="${palette.nodeBorder}"/>` +
      `${text(nodeLabel(name), box, palette)}</g>`,
  );
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" ` +
      `viewBox="${x} ${y} ${width} ${height}" font-family="${PICTURE_FONT}" ` +
      `font-size="${FONT_SIZE}" text-anchor="middle">`,
    `<rect x="${x}" y="${y}" width="${width}" height="${height}" fill="${palette.background}"/>`,
    ...curves,
    ...nodes,
    ...key,
    "</svg>",
  ].join("\n");
}

function curve(arc: GraphArc, start: Point, control: Point, tip: Point, palette: Palette): string {
  const colour = palette[arc.kind ?? "arc"];
  const head = arc.undirected ? 0 : 6 + 1.5 * arcWidth(arc);
  const angle = Math.atan2(tip.y - control.y, tip.x - control.x);
  const behind = (turn: number, length: number): string =>
    pair({
      x: tip.x - length * Math.cos(angle + turn),
      y: tip.y - length * Math.sin(angle + turn),
    });
  const dashes = arc.kind && DASHES[arc.kind].join(" ");
  return [
    `<path d="M${pair(start)} Q${pair(control)} ${behind(0, head * 0.8)}" fill="none" ` +
      `stroke="${colour}" stroke-width="${arcWidth(arc)}" stroke-dasharray="${dashes || "none"}"/>`,
    head
      ? `<polygon points="${pair(tip)} ${behind(0.42, head)} ${behind(-0.42, head)}" fill="${colour}"/>`
      : "",
    arc.undecidable ? text("?", alongCurve(start, control, tip, 0.5), palette) : "",
  ].join("");
}

function text(content: string, { x, y }: Point, palette: Palette): string {
  return `<text x="${x}" y="${y + FONT_SIZE * 0.35}" fill="${palette.text}">${escape(content)}</text>`;
}

function pair({ x, y }: Point): string {
  return `${x.toFixed(1)},${y.toFixed(1)}`;
}

/** XML has no way to write most control characters, so they become spaces. */
function escape(content: string): string {
  return content.replace(/\p{Cc}/gu, " ").replace(/[&<>]/g, (sign) => `&#${sign.charCodeAt(0)};`);
}
