import type { StylesheetJson } from "cytoscape";

import { PICTURE_FONT, type Palette } from "../palette";
import { ARC_KINDS } from "./arcs";
import { FONT_SIZE, NODE_HEIGHT } from "./geometry";
import { DASHES } from "./look";

export function stylesheet(palette: Palette): StylesheetJson {
  const text = { "font-family": PICTURE_FONT, "font-size": FONT_SIZE, "min-zoomed-font-size": 5 };
  return [
    {
      selector: "node",
      style: {
        ...text,
        shape: "round-rectangle",
        label: "data(label)",
        width: "data(width)",
        height: NODE_HEIGHT,
        color: palette.text,
        "text-valign": "center",
        "background-color": palette.node,
        "border-color": palette.nodeBorder,
        "border-width": 1,
        "overlay-opacity": 0,
      },
    },
    {
      selector: "node.chosen",
      style: { "background-color": palette.accent, color: palette.background },
    },
    {
      selector: "edge",
      style: {
        width: "data(width)",
        "curve-style": "straight",
        "line-color": palette.arc,
        "target-arrow-color": palette.arc,
        "target-arrow-shape": "triangle",
        "arrow-scale": 0.85,
        "overlay-opacity": 0,
      },
    },
    {
      selector: "edge[bend != 0]",
      style: {
        "curve-style": "unbundled-bezier",
        "control-point-distances": "data(bend)",
        "control-point-weights": 0.5,
        "edge-distances": "node-position",
      },
    },
    ...ARC_KINDS.map((kind) => ({
      selector: `edge[kind = "${kind}"]`,
      style: {
        "line-color": palette[kind],
        "target-arrow-color": palette[kind],
        ...(DASHES[kind].length && {
          "line-style": "dashed" as const,
          "line-dash-pattern": DASHES[kind],
        }),
      },
    })),
    { selector: "edge[?undirected]", style: { "target-arrow-shape": "none" } },
    {
      selector: "edge[?undecidable]",
      style: {
        ...text,
        label: "?",
        color: palette.text,
        "font-weight": "bold",
        "text-outline-color": palette.background,
        "text-outline-width": 2.5,
      },
    },
    { selector: ".faded", style: { opacity: 0.14 } },
  ];
}
