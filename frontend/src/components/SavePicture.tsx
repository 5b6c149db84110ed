import { Menu } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import type { ReactElement } from "react";
import { TbPhotoDown } from "react-icons/tb";

import { Dropdown, IconButton } from "./buttons";
import { download } from "./download";
import { rasterise, svgFile } from "./rasterise";

const CONVERTERS = {
  svg: svgFile,
  png: async (svg: string) => (await rasterise(svg)).convertToBlob(),
  pdf: async (svg: string) => (await import("./pdf")).pdfFile(svg),
};

interface SavePictureProps {
  /** What the picture is, for the button's label: "graph", "plot". */
  subject: string;
  fileName: string;
  drawSvg: () => string | Promise<string>;
}

export function SavePicture({ subject, fileName, drawSvg }: SavePictureProps): ReactElement {
  const save = useMutation({
    async mutationFn(format: keyof typeof CONVERTERS) {
      download(await CONVERTERS[format](await drawSvg()), `${fileName}.${format}`);
    },
  });
  const label = `Save the ${subject} as a picture`;
  return (
    <Dropdown button={<IconButton icon={TbPhotoDown} label={label} />}>
      <Menu.Item onClick={() => save.mutate("svg")}>Save as SVG</Menu.Item>
      <Menu.Item onClick={() => save.mutate("png")}>Save as PNG</Menu.Item>
      <Menu.Item onClick={() => save.mutate("pdf")}>Save as PDF</Menu.Item>
    </Dropdown>
  );
}
