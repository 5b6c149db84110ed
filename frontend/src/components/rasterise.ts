const LONGEST_SIDE = 8000;
/** 288 dots an inch, as journals ask. */
const SCALE = 3;

export function svgFile(svg: string): Blob {
  return new Blob([svg], { type: "image/svg+xml" });
}

export async function rasterise(svg: string): Promise<OffscreenCanvas> {
  const image = new Image();
  image.src = URL.createObjectURL(svgFile(svg));
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  const scale = Math.min(SCALE, LONGEST_SIDE / Math.max(image.width, image.height));
  const canvas = new OffscreenCanvas(image.width * scale, image.height * scale);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas;
}
