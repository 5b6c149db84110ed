import { ActionIcon, Menu } from "@mantine/core";
import { IconPhotoDown } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import type { ReactElement } from "react";

import { download } from "./download";

const LONGEST_SIDE = 8000;

interface SavePictureProps {
  /** What the picture is, for the button's label: "graph", "plot". */
  subject: string;
  fileName: string;
  drawSvg: () => string;
}

export function SavePicture({ subject, fileName, drawSvg }: SavePictureProps): ReactElement {
  const save = useMutation({
    async mutationFn(format: "svg" | "png") {
      const svg = new Blob([drawSvg()], { type: "image/svg+xml" });
      download(format === "svg" ? svg : await rasterise(svg), `${fileName}.${format}`);
    },
  });
  const label = `Save the ${subject} as a picture`;
  return (
    <Menu position="bottom-end">
      <Menu.Target>
        <ActionIcon variant="subtle" color="gray" aria-label={label} title={label}>
          <IconPhotoDown size={17} />
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Item onClick={() => save.mutate("svg")}>Save as SVG</Menu.Item>
        <Menu.Item onClick={() => save.mutate("png")}>Save as PNG</Menu.Item>
      </Menu.Dropdown>
    </Menu>
  );
}

async function rasterise(svg: Blob): Promise<Blob> {
  const image = new Image();
  image.src = URL.createObjectURL(svg);
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  const scale = Math.min(2, LONGEST_SIDE / Math.max(image.width, image.height));
  const canvas = new OffscreenCanvas(image.width * scale, image.height * scale);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}
