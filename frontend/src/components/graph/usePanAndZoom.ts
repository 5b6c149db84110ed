import { select } from "d3-selection";
import { zoom, zoomIdentity, type D3ZoomEvent } from "d3-zoom";
import { useEffect, type RefObject } from "react";

import { LEAST_ZOOM, MOST_ZOOM, type GraphView } from "./view";

/** Lets the wheel, a drag and a pinch in the pane steer the view, and tells it the pane's size. */
export function usePanAndZoom(pane: RefObject<HTMLElement | null>, view: GraphView): void {
  useEffect(() => {
    const element = pane.current;
    if (!element) return;
    const gestures = zoom<HTMLElement, unknown>()
      .scaleExtent([LEAST_ZOOM, MOST_ZOOM])
      .clickDistance(4)
      .filter(
        ({ type, button, target }: MouseEvent) =>
          type === "wheel" || (!button && !(target as Element).closest("[data-node]")),
      )
      .on("zoom", ({ transform, sourceEvent }: D3ZoomEvent<HTMLElement, unknown>) => {
        const { k, x, y } = transform;
        if (sourceEvent && !shows(view, k, x, y)) view.steer({ zoom: k, pan: { x, y } });
      });
    const selection = select<HTMLElement, unknown>(element)
      .call(gestures)
      .on("dblclick.zoom", null);
    const follow = (): void => {
      const { zoom: scale, pan } = view.viewport;
      selection.call(gestures.transform, zoomIdentity.translate(pan.x, pan.y).scale(scale));
    };
    const measure = (): void => {
      if (!element.clientWidth) return;
      view.resize({ width: element.clientWidth, height: element.clientHeight });
    };
    const unsubscribe = view.subscribe(follow);
    const observer = new ResizeObserver(measure);
    follow();
    measure();
    observer.observe(element);
    return () => {
      observer.disconnect();
      unsubscribe();
      selection.on(".zoom", null);
    };
  }, [pane, view]);
}

function shows({ viewport }: GraphView, scale: number, x: number, y: number): boolean {
  return viewport.zoom === scale && viewport.pan.x === x && viewport.pan.y === y;
}
