// The worker in which the AI thinks. Its first message is the compiled engine.

import { initSync, think } from "../generated/carom/module.js";

addEventListener(
  "message",
  ({ data, ports }: MessageEvent<WebAssembly.Module | [string, string, number]>) => {
    if (Array.isArray(data)) ports[0]?.postMessage(think(data[0], data[1], data[2]));
    else initSync({ module: data });
  },
);
