import type { Schemas } from "./client";

export type Run = Schemas["RunDetail"];
export type Status = "queued" | "running" | "finished" | "stopped" | "failed";
