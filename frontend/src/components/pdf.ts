import { jsPDF } from "jspdf";
import { svg2pdf } from "svg2pdf.js";

import { rasterise } from "./rasterise";

const POINTS_PER_PIXEL = 0.75;
/** What the Helvetica that every PDF reader has can write. */
const WESTERN = /^[\x20-\x7e\xa0-\xff–—‘’“”•…€]*$/;

/** One page of the picture's size, in vectors. Text in other scripts lies on it as an image. */
export async function pdfFile(svg: string): Promise<Blob> {
  const [vectors, otherText] = [parse(svg), parse(svg)];
  const [width = 0, height = 0] = ["width", "height"].map(
    (side) => parseFloat(vectors.getAttribute(side) ?? "") * POINTS_PER_PIXEL,
  );
  const orientation = width > height ? "landscape" : "portrait";
  const pdf = new jsPDF({ unit: "pt", format: [width, height], orientation, compress: true });
  for (const text of vectors.querySelectorAll("text")) {
    if (isWestern(text)) prepare(text, pdf);
    else text.remove();
  }
  await svg2pdf(vectors, pdf, { width, height });
  for (const shape of otherText.querySelectorAll("rect, path, circle, polygon, polyline, text")) {
    if (shape.tagName !== "text" || isWestern(shape)) shape.remove();
  }
  if (otherText.querySelector("text")) {
    const canvas = await rasterise(new XMLSerializer().serializeToString(otherText));
    const png = new Uint8Array(await (await canvas.convertToBlob()).arrayBuffer());
    pdf.addImage(png, "PNG", 0, 0, width, height, undefined, "FAST");
  }
  return pdf.output("blob");
}

/** Style sheets only serve hovering in a chart, and the page's security policy forbids them. */
function parse(svg: string): Element {
  const plain = svg.replace(/<style[\s\S]*?<\/style>/g, "").replaceAll(' style="', ' data-style="');
  const root = new DOMParser().parseFromString(plain, "image/svg+xml").documentElement;
  for (const element of root.querySelectorAll<SVGElement>("[data-style]")) {
    element.style.cssText = element.dataset.style ?? "";
  }
  return root;
}

/** svg2pdf would align by the browser's font in place of the PDF's, and knows no baselines. */
function prepare(text: SVGTextElement, pdf: jsPDF): void {
  const size = parseFloat(
    text.style.fontSize || (text.closest("[font-size]")?.getAttribute("font-size") ?? "12"),
  );
  const move = (axis: string, by: number): void =>
    text.setAttribute(axis, String(Number(text.getAttribute(axis)) + by));
  const anchor = ["start", "middle", "end"].indexOf(text.getAttribute("text-anchor") ?? "start");
  text.textContent = withDashes(text);
  move("x", (-anchor / 2) * size * pdf.getStringUnitWidth(text.textContent));
  text.removeAttribute("text-anchor");
  if (text.getAttribute("dominant-baseline") === "central") move("y", 0.35 * size);
}

function withDashes(text: Element): string {
  return text.textContent.replaceAll("−", "–");
}

function isWestern(text: Element): boolean {
  return WESTERN.test(withDashes(text));
}
