import { expect, test } from "vitest";

import { PALETTES } from "../palette";
import { nodeLabel } from "./look";
import { graphSvg } from "./svg";

const boxes = new Map([
  ["<b>&\u0000", { x: 0, y: 0, width: 60 }],
  ["lung", { x: 0, y: 80, width: 60 }],
]);
const arc = { from: "<b>&\u0000", to: "lung" };

test("names stay text", () => {
  const svg = graphSvg(boxes, [arc], PALETTES.light);
  expect(svg).toContain(">&#60;b&#62;&#38; </text>");
  expect(svg).not.toContain("<b>");
});

test("an arrowhead touches the child, and an undirected arc has none", () => {
  expect(graphSvg(boxes, [arc], PALETTES.light)).toContain('<polygon points="0.0,69.0 ');
  expect(graphSvg(boxes, [{ ...arc, undirected: true }], PALETTES.light)).not.toContain("polygon");
});

test("long names keep both ends", () => {
  expect(nodeLabel("How satisfied are you with the service, 2024")).toBe(
    "How satisfied ar…ice, 2024",
  );
});
