import type { MutationCache } from "@tanstack/react-query";

interface Click {
  button: Element | null;
  /** The changes that it started. */
  changes: { state: { status: string } }[];
}

/**
 * Makes a double click do a thing once. After a click that starts a change, the rest of its burst
 * is dropped wherever it lands, and its button takes no click until the change has been answered.
 */
export function guardDoubleClicks(changes: MutationCache): void {
  let last: Click = { button: null, changes: [] };
  changes.subscribe((event) => {
    const byClick = window.event?.type === "click" || window.event?.type === "submit";
    if (event.type === "added" && byClick) last.changes.push(event.mutation);
  });

  function onClick(event: MouseEvent): void {
    const button = event.target instanceof Element ? event.target.closest("button") : null;
    const pending = last.changes.some(({ state }) => state.status === "pending");
    const burst = event.detail > 1 && last.changes.length > 0;
    if (burst || (pending && button !== null && button === last.button)) {
      event.preventDefault();
      event.stopPropagation();
    } else {
      last = { button, changes: [] };
    }
  }
  window.addEventListener("click", onClick, { capture: true });
}
