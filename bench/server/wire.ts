// As much of a WebSocket client as these benchmarks need: whole frames, to a server that is trusted.
// The `ws` package takes too much CPU for each connection to open 1,000 a second beside the server.

import { connect, type Socket } from "node:net";

/** A server, and the loopback address from which to reach it. The defaults are Carom's, in JSON. */
export type Route = { url: string; from?: string; path?: string; subprotocol?: string };

export type Listener = {
  onOpen?(): void;
  onText?(text: string): void;
  /** The bytes are written over once this has returned. */
  onBytes?(bytes: Buffer): void;
  onPing?(): void;
  onEnd(why: string): void;
};

const [TEXT, BINARY, CLOSE, PING, PONG] = [0x81, 0x82, 0x88, 0x89, 0x8a];
const UPGRADE_HEADERS = [
  "Host: 127.0.0.1",
  "Connection: Upgrade",
  "Upgrade: websocket",
  "Sec-WebSocket-Version: 13",
  `Sec-WebSocket-Key: ${Buffer.alloc(16).toString("base64")}`,
].join("\r\n");
/** Every socket reads into this, and keeps a copy only of a frame that is not yet whole. */
const READ_BUFFER = Buffer.alloc(64 * 1024);

export class Wire {
  readonly socket: Socket;
  private readonly listener: Listener;
  /** What was sent before the upgrade's answer. There is none once that has come. */
  private early?: Buffer[] = [];
  private unread?: Buffer;

  constructor({ url, from, path = "/ws", subprotocol = "carom.json" }: Route, listener: Listener) {
    const { hostname: host, port } = new URL(url);
    const onread = { buffer: READ_BUFFER, callback: (length: number) => this.read(length) };
    this.listener = listener;
    this.socket = connect({ host, port: Number(port), localAddress: from, noDelay: true, onread })
      .on("error", (error: NodeJS.ErrnoException) => listener.onEnd(error.code ?? error.message))
      .on("close", () => listener.onEnd("dropped"));
    this.socket.write(
      `GET ${path} HTTP/1.1\r\n${UPGRADE_HEADERS}\r\nSec-WebSocket-Protocol: ${subprotocol}\r\n\r\n`,
    );
  }

  send(message: string | Uint8Array): void {
    this.write(typeof message === "string" ? TEXT : BINARY, message);
  }

  close(): void {
    this.write(CLOSE, "");
  }

  /** The mask is all zeros, so the payload goes as it is. */
  private write(kind: number, payload: string | Uint8Array): void {
    const length = Buffer.byteLength(payload);
    const head = length < 126 ? [kind, 0x80 | length] : [kind, 0x80 | 126, length >> 8, length & 0xff];
    const frame = Buffer.allocUnsafe(head.length + 4 + length).fill(0);
    frame.set(head);
    if (typeof payload === "string") frame.write(payload, head.length + 4);
    else frame.set(payload, head.length + 4);
    if (this.early) this.early.push(frame);
    else if (this.socket.writable) this.socket.write(frame);
  }

  private read(length: number): boolean {
    const fresh = READ_BUFFER.subarray(0, length);
    const bytes = this.unread ? Buffer.concat([this.unread, fresh]) : fresh;
    let at = this.early ? this.readUpgrade(bytes) : 0;
    while (!this.early && at + 2 <= bytes.length) {
      const short = bytes.readUint8(at + 1);
      const begin = at + (short < 126 ? 2 : short === 126 ? 4 : 10);
      if (begin > bytes.length) break;
      const end =
        begin +
        (short < 126 ? short : short === 126 ? bytes.readUint16BE(at + 2) : bytes.readUint32BE(at + 6));
      if (end > bytes.length) break;
      if (bytes[at] === TEXT) this.listener.onText?.(bytes.toString("utf8", begin, end));
      else if (bytes[at] === BINARY) this.listener.onBytes?.(bytes.subarray(begin, end));
      else if (bytes[at] === PING) {
        this.write(PONG, bytes.subarray(begin, end));
        this.listener.onPing?.();
      } else this.socket.destroy();
      at = end;
    }
    this.unread = at < bytes.length ? Buffer.from(bytes.subarray(at)) : undefined;
    return true;
  }

  /** Gives the length of the answer, or 0 if it is not yet whole. */
  private readUpgrade(bytes: Buffer): number {
    const end = bytes.indexOf("\r\n\r\n");
    if (end < 0) return 0;
    const status = bytes.toString("latin1", 9, 12);
    if (status !== "101") {
      this.socket.destroy(new Error(`status ${status}`));
      return 0;
    }
    this.listener.onOpen?.();
    this.socket.write(Buffer.concat(this.early ?? []));
    this.early = undefined;
    return end + 4;
  }
}
