import { arrange, type LayoutRequest } from "./arrange";
import { dagreLayers } from "./dagre";

/** Posts "layered" once dagre is through, and then the positions. */
self.onmessage = ({ data }: MessageEvent<LayoutRequest>) => {
  const layer: typeof dagreLayers = (request) => {
    const layers = dagreLayers(request);
    self.postMessage("layered");
    return layers;
  };
  self.postMessage(arrange(data, layer, true));
};
