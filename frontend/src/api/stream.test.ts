import { afterEach, beforeEach, expect, test, vi } from "vitest";

import { RunStream } from "./stream";

let sources: Source[];
let page: EventTarget & { hidden: boolean };

class Source {
  closed = false;
  onmessage?: (event: { data: string }) => void;
  onerror?: () => void;

  constructor(readonly url: string) {
    sources.push(this);
  }

  close(): void {
    this.closed = true;
  }
}

function open(): string[] {
  vi.runAllTimers();
  return sources.filter(({ closed }) => !closed).map(({ url }) => decodeURIComponent(url));
}

function send(run_id: string, number: number, status = "running"): void {
  const data = JSON.stringify({ run_id, number, status, snapshots: [{ evaluations: number }] });
  sources.at(-1)?.onmessage?.({ data });
}

beforeEach(() => {
  sources = [];
  page = Object.assign(new EventTarget(), { hidden: false });
  vi.useFakeTimers();
  vi.stubGlobal("EventSource", Source);
  vi.stubGlobal("document", page);
});
afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
});

test("all runs share a stream, which resumes after a break without a gap or a repeat", () => {
  const stream = new RunStream(vi.fn());
  stream.watch(["a"], vi.fn());
  stream.watch(["b"], vi.fn());
  expect(open()).toEqual(["/api/events?runs=a,b&cursor=0,0"]);
  send("a", 1);
  send("a", 2);
  sources[0]?.onerror?.();
  expect(open()).toEqual(["/api/events?runs=a,b&cursor=2,0"]);
  send("a", 2);
  send("a", 3);
  expect(stream.snapshots("a").map(({ evaluations }) => evaluations)).toEqual([1, 2, 3]);
});

test("the stream is closed while the tab is hidden", () => {
  new RunStream(vi.fn()).watch(["a"], vi.fn());
  open();
  send("a", 1);
  for (const hidden of [true, false]) {
    page.hidden = hidden;
    page.dispatchEvent(new Event("visibilitychange"));
    expect(open()).toEqual(hidden ? [] : ["/api/events?runs=a&cursor=1"]);
  }
});

test("the stream ends with its runs, and each change of status is reported", () => {
  const changed: string[] = [];
  const stream = new RunStream((id) => changed.push(id));
  const unwatch = stream.watch(["a"], vi.fn());
  open();
  send("a", 1);
  send("a", 2);
  send("a", 3, "finished");
  expect([open(), changed]).toEqual([[], ["a", "a"]]);
  unwatch();
  expect([open(), stream.snapshots("a")]).toEqual([[], []]);
});
