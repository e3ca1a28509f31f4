// Calling a game's WebAssembly module. web/engine/src/calls.rs is the other end.

type Exports = { memory: WebAssembly.Memory; buffer(bytes: number): number; call(): number };

const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];

/** Each call throws if the module refuses its arguments. */
export class Module {
  readonly #exports: Exports;

  constructor(instance: WebAssembly.Instance) {
    this.#exports = instance.exports as Exports;
  }

  static async load(url: string): Promise<Module> {
    return new Module((await WebAssembly.instantiateStreaming(fetch(url))).instance);
  }

  call<T>(name: string, ...values: unknown[]): T {
    return JSON.parse(this.callJson(name, ...values.map((value) => JSON.stringify(value))));
  }

  /** For arguments that are JSON already, and an answer that is wanted as JSON. */
  callJson(name: string, ...json: string[]): string {
    return decoder.decode(this.callBytes(name, ...json));
  }

  callBytes(name: string, ...json: string[]): ArrayBuffer {
    const words = encoder.encode([name, ...json].join("\0"));
    this.#buffer(words.length).set(words);
    const size = this.#exports.call();
    const answer = this.#buffer(Math.abs(size)).slice().buffer;
    if (size < 0) throw new Error(decoder.decode(answer));
    return answer;
  }

  /** The view is good only until the module next runs, since its memory may grow. */
  #buffer(bytes: number): Uint8Array {
    const start = this.#exports.buffer(bytes);
    return new Uint8Array(this.#exports.memory.buffer, start, bytes);
  }
}
