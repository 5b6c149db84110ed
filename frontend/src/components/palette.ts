import { useComputedColorScheme } from "@mantine/core";

/** Colours for canvases, which cannot read CSS variables. Hues follow Okabe and Ito's set. */
const LIGHT = {
  background: "#ffffff",
  text: "#1b1e2b",
  muted: "#5a6072",
  grid: "#e8eaf0",
  accent: "#4547c9",
  set: "#a85a00",
  node: "#f0f1ff",
  nodeBorder: "#a3a7f6",
  arc: "#6b7183",
  correct: "#0072b2",
  reversed: "#d07c00",
  added: "#c2418f",
  deleted: "#737987",
  series: ["#4547c9", "#d07c00", "#009e73", "#c2418f", "#3d9fd8", "#d5400a", "#8a7a00", "#5a6072"],
  heat: ["#f5f6fa", "#a3a7f6", "#4547c9", "#1c1d5c"],
};

export type Palette = typeof LIGHT;

const DARK: Palette = {
  background: "#1a1d27",
  text: "#e3e5ec",
  muted: "#a3a9ba",
  grid: "#2c303d",
  accent: "#898df1",
  set: "#f0ab2b",
  node: "#282b47",
  nodeBorder: "#5a5dda",
  arc: "#9097a9",
  correct: "#56b4e9",
  reversed: "#f0ab2b",
  added: "#ec86c0",
  deleted: "#9097a9",
  series: ["#898df1", "#f0ab2b", "#2ec79b", "#ec86c0", "#56b4e9", "#ff7a45", "#f0e442", "#a3a9ba"],
  heat: ["#20232f", "#4547c9", "#a3a7f6", "#f0f1ff"],
};

export const PALETTES = { light: LIGHT, dark: DARK };

/** A font that every program which opens a saved picture has. */
export const PICTURE_FONT = "Helvetica, Arial, sans-serif";

export function usePalette(): Palette {
  return PALETTES[useComputedColorScheme("light", { getInitialValueInEffect: false })];
}
