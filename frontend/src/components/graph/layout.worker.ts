import { arrange, type LayoutRequest } from "./arrange";
import { dagreLayers } from "./dagre";

self.onmessage = ({ data }: MessageEvent<LayoutRequest>) =>
  self.postMessage(arrange(data, dagreLayers, true));
