// A slow network, without a clock.

/** Holds a page's commands until the test lets them through. Give its `prepare` to `open`. */
export class Gate {
  /** How many more may pass. */
  #allowed = Number.POSITIVE_INFINITY;
  /** The number of the last that has passed. */
  #lastN = 0;
  held = [];
  /** All that the server has sent. */
  heard = [];

  prepare = (page) =>
    page.routeWebSocket(/\/ws$/, (socket) => {
      const server = socket.connectToServer();
      // What an earlier socket held is lost with it.
      this.held = [];
      server.onMessage((message) => {
        this.heard.push(String(message));
        socket.send(message);
      });
      socket.onMessage((message) => {
        const { type, n } = JSON.parse(message);
        // The page gives up a socket that leaves it waiting, so a command that has passed may come again.
        if (type !== "command" || n <= this.#lastN) return server.send(message);
        this.held.push(() => {
          this.#lastN = n;
          server.send(message);
        });
        this.allow(this.#allowed);
      });
    });

  allow(count = Number.POSITIVE_INFINITY) {
    for (this.#allowed = count; this.#allowed > 0 && this.held.length > 0; this.#allowed--)
      this.held.shift()();
  }
}
