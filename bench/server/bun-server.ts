// A bare publish/subscribe server on Bun. A socket's first message names its room, and each later one goes
// to the room's other sockets as it came. It decodes nothing, checks nothing and limits nothing.

type Subscriber = {
  data: { room?: string };
  send(text: string): void;
  subscribe(topic: string): void;
  publish(topic: string, text: string): void;
};

/** Bun's own types would clash with Node.js's, which the rest of this folder needs. */
declare const Bun: {
  serve(options: {
    hostname: string;
    port: number;
    fetch(request: Request, server: { upgrade(request: Request, options: object): boolean }): unknown;
    websocket: { message(socket: Subscriber, text: string): void };
  }): { port: number };
};

const { port } = Bun.serve({
  hostname: "127.0.0.1",
  port: 0,
  fetch: (request, server) =>
    server.upgrade(request, { data: { room: undefined } }) ? undefined : new Response(null, { status: 400 }),
  websocket: {
    message(socket, text) {
      if (socket.data.room !== undefined) return socket.publish(socket.data.room, text);
      socket.data.room = text;
      socket.subscribe(text);
      socket.send("welcome");
    },
  },
});
console.log(`Listening on http://127.0.0.1:${port}`);
