import type { Schemas } from "./client";
import { isLive, type Snapshot, type Status } from "./runs";

const RETRY_MS = 1500;
const NONE: readonly Snapshot[] = [];

interface Feed {
  snapshots: readonly Snapshot[];
  /** The last event that has arrived. */
  number: number;
  status: Status | "deleted" | null;
  watchers: Set<() => void>;
}

/**
 * The tab's one event stream, for every run that it watches: browsers allow only six connections
 * to a host. It is closed while the tab is hidden, and reopened from each run's last event.
 */
export class RunStream {
  private readonly feeds = new Map<string, Feed>();
  private source: EventSource | null = null;
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly onStatus: (runId: string) => void) {
    document.addEventListener("visibilitychange", () => this.reconnect(0));
  }

  snapshots(runId: string): readonly Snapshot[] {
    return this.feeds.get(runId)?.snapshots ?? NONE;
  }

  watch(runIds: readonly string[], watcher: () => void): () => void {
    for (const id of runIds) {
      const feed = this.feeds.get(id) ?? {
        snapshots: NONE,
        number: 0,
        status: null,
        watchers: new Set(),
      };
      this.feeds.set(id, feed);
      feed.watchers.add(watcher);
    }
    this.reconnect(0);
    return () => {
      for (const id of runIds) this.feeds.get(id)?.watchers.delete(watcher);
      this.reconnect(0);
    };
  }

  private reconnect(delay: number): void {
    this.source?.close();
    this.source = null;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.connect(), delay);
  }

  private unfinished(): [string, Feed][] {
    return [...this.feeds].filter(([, { status }]) => status === null || isLive({ status }));
  }

  private connect(): void {
    for (const [id, feed] of this.feeds) if (feed.watchers.size === 0) this.feeds.delete(id);
    const feeds = this.unfinished();
    if (feeds.length === 0 || document.hidden) return;
    const query = new URLSearchParams({
      runs: feeds.map(([id]) => id).join(),
      cursor: feeds.map(([, feed]) => feed.number).join(),
    });
    this.source = new EventSource(`/api/events?${query}`);
    this.source.onmessage = ({ data }) =>
      this.receive(JSON.parse(data as string) as Schemas["RunEvent"]);
    // The browser's own retry would give up at the first error status, as from a proxy.
    this.source.onerror = () => this.reconnect(RETRY_MS);
  }

  private receive(event: Schemas["RunEvent"]): void {
    const feed = this.feeds.get(event.run_id);
    if (!feed) return;
    if (event.number > feed.number) {
      feed.number = event.number;
      feed.snapshots = feed.snapshots.concat(event.snapshots);
      for (const watcher of feed.watchers) watcher();
    }
    if (event.status !== feed.status) {
      feed.status = event.status;
      this.onStatus(event.run_id);
      if (this.unfinished().length === 0) this.reconnect(0);
    }
  }
}
