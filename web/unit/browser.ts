// As much of a browser as the page's network code uses. Import it before that code.

import { afterEach, beforeEach, mock } from "node:test";

/** Every socket that the test has opened, oldest first. */
export const sockets = [];

/** The test plays the server's part through `accept`, `receive` and `drop`. */
class FakeSocket {
  sent = [];
  isClosed = false;

  constructor(url, protocol) {
    Object.assign(this, { url, protocol });
    sockets.push(this);
  }

  send(text) {
    this.sent.push(JSON.parse(text));
  }

  close() {
    this.isClosed = true;
  }

  accept() {
    this.onopen?.();
  }

  receive(message) {
    this.onmessage?.({ data: JSON.stringify(message) });
  }

  drop() {
    this.isClosed = true;
    this.onclose?.();
  }
}

/** A new page, so that no listener of an earlier test hears this one's events. */
function openPage() {
  const window = new EventTarget();
  Object.assign(globalThis, {
    WebSocket: FakeSocket,
    location: { origin: "http://club.test:8080" },
    document: Object.assign(new EventTarget(), { documentElement: {} }),
    addEventListener: window.addEventListener.bind(window),
    removeEventListener: window.removeEventListener.bind(window),
    dispatchEvent: window.dispatchEvent.bind(window),
  });
  sockets.length = 0;
}

export function passTime(ms) {
  mock.timers.tick(ms);
}

openPage();
beforeEach(() => {
  openPage();
  mock.timers.enable({ apis: ["setTimeout"] });
});
afterEach(() => mock.reset());
