// A Colyseus server that relays and does nothing else: no physics, no checks, no store.
// It is tuned as far as its settings go: next to no patches, and a heartbeat only if it is asked for.

import type { AddressInfo } from "node:net";
import { Room, Server } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";

const [resultBytes = 0, heartbeatS = 0] = process.argv.slice(2).map(Number);

class Relay extends Room {
  override maxClients = 4;

  override onCreate(): void {
    // There is no state to patch, but a rate of 0 would start a 60 Hz timer for the room's clock.
    this.patchRate = 3_600_000;
    const result = new Uint8Array(resultBytes);
    this.onMessage("shot", () => this.broadcast("shot", result));
  }
}

const transport = new WebSocketTransport({ pingInterval: 1000 * heartbeatS });
const server = new Server({ transport, greet: false, gracefullyShutdown: false });
server.define("relay", Relay);
await server.listen(0, "127.0.0.1", 8192);
const address = transport.server?.address() as AddressInfo;
console.log(`Listening on http://127.0.0.1:${address.port}`);
