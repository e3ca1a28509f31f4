// A Colyseus server that relays and does nothing else: no physics, no checks, no store.
// It is tuned as far as its settings go: one patch a second, and no heartbeat.

import type { AddressInfo } from "node:net";
import { Room, Server } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";

const resultBytes = Number(process.argv[2]);

class Relay extends Room {
  override maxClients = 4;

  override onCreate(): void {
    this.patchRate = 1000;
    const result = new Uint8Array(resultBytes);
    this.onMessage("shot", () => this.broadcast("shot", result));
  }
}

const transport = new WebSocketTransport({ pingInterval: 0 });
const server = new Server({ transport, greet: false, gracefullyShutdown: false });
server.define("relay", Relay);
await server.listen(0, "127.0.0.1", 8192);
const address = transport.server?.address() as AddressInfo;
console.log(`Listening on http://127.0.0.1:${address.port}`);
