import { Box, Group } from "@mantine/core";
import { useShallowEffect } from "@mantine/hooks";
import type { EChartsOption } from "echarts";
import type { EChartsType } from "echarts/core";
import { useEffect, useRef, useState, type ReactElement } from "react";
import { TbZoomReset } from "react-icons/tb";

import { IconButton } from "../buttons";
import { usePalette, type Palette } from "../palette";
import { SavePicture } from "../SavePicture";
import { chartSvg, createChart } from "./echarts";

export type ChartOption = EChartsOption;

interface ChartProps<Data> {
  /** A pure function of its arguments. Tooltips are plain text: break lines with "\n". */
  draw: (data: Data, palette: Palette, width: number) => ChartOption;
  /** The chart is drawn again when one of its members changes. */
  data: Data;
  /** What the chart shows, for screen readers. */
  label: string;
  fileName: string;
  /** In pixels, which may depend on the width. */
  height?: number | ((width: number) => number);
  /** Wheel and drag zoom the x axis. The zoom outlives updates; a new `key` drops it. */
  zoomable?: boolean;
}

interface Zoom {
  startValue: number;
  endValue: number;
}

const REPLACED = ["series", "xAxis", "yAxis", "grid", "visualMap"];
const [USUAL_WIDTH, NARROWEST] = [900, 100];

export function Chart<Data extends object>(props: ChartProps<Data>): ReactElement {
  const { draw, data, label, fileName, height = 280, zoomable } = props;
  const palette = usePalette();
  const element = useRef<HTMLDivElement>(null);
  const chart = useRef<EChartsType>(null);
  // Held as axis values: as percentages it would slide while a running search adds points.
  const [zoom, setZoom] = useState<Zoom | null>(null);
  const [width, setWidth] = useState(USUAL_WIDTH);

  useEffect(() => {
    if (!element.current) return;
    const created = createChart(element.current, palette);
    created.on("datazoom", () => setZoom(currentZoom(created)));
    const observer = new ResizeObserver(() => {
      created.resize();
      // It collapses for a moment when a page is captured.
      if (created.getWidth() >= NARROWEST) setWidth(created.getWidth());
    });
    observer.observe(element.current);
    chart.current = created;
    return () => {
      observer.disconnect();
      created.dispose();
    };
  }, [palette]);

  useShallowEffect(() => {
    const dataZoom = [{ type: "inside", ...(zoom ?? { start: 0, end: 100 }) }];
    const option = { ...draw(data, palette, width), ...(zoomable && { dataZoom }) };
    chart.current?.setOption(option, { replaceMerge: REPLACED });
  }, [data, palette, width, zoom, zoomable]);

  const style = { height: typeof height === "number" ? height : height(width), overflow: "hidden" };
  return (
    <Box pos="relative" miw={0}>
      <div ref={element} role="img" aria-label={label} style={style} />
      <Group pos="absolute" top={-4} right={-4} gap={0}>
        {zoom && (
          <IconButton
            icon={TbZoomReset}
            label="Reset the zoom"
            variant="light"
            onClick={() => setZoom(null)}
          />
        )}
        <SavePicture
          subject="plot"
          fileName={fileName}
          drawSvg={() => (chart.current ? chartSvg(chart.current, palette) : "")}
        />
      </Group>
    </Box>
  );
}

function currentZoom(chart: EChartsType): Zoom | null {
  const [zoom] = chart.getOption().dataZoom as (Zoom & { start: number; end: number })[];
  if (!zoom || (zoom.start <= 0 && zoom.end >= 100)) return null;
  return { startValue: zoom.startValue, endValue: zoom.endValue };
}
