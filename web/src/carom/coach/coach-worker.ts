// The worker in which the coach thinks. A message is a call, and its port gets the answer.

import { Module } from "../../browser/module.ts";

let url: string;
let module: Module | undefined;

addEventListener("message", async ({ data: [name, ...values], ports: [port] }: MessageEvent) => {
  try {
    if (name === "load") [url] = values;
    module ??= await Module.load(url);
    port?.postMessage({ answer: name === "load" || module.call(name, ...values) });
  } catch (error) {
    // A module that has crashed is left in no state to answer again.
    if (error instanceof WebAssembly.RuntimeError) module = undefined;
    port?.postMessage({ failure: `${error}` });
  }
});
