import { useCallback, useState, type RefCallback } from "react";

const USUAL = 900;
const NARROWEST = 100;

/** An element's width. It collapses for a moment when a page is captured, which is ignored. */
export function useWidth(): { ref: RefCallback<HTMLElement>; width: number } {
  const [width, setWidth] = useState(USUAL);
  const ref = useCallback((element: HTMLElement | null) => {
    if (!element) return;
    const observer = new ResizeObserver(() => {
      if (element.clientWidth >= NARROWEST) setWidth(element.clientWidth);
    });
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  return { ref, width };
}
