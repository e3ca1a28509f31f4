// Prints what `carom-lab corpus` prints, from the WebAssembly module named on the command line.
import { readFileSync } from "node:fs";

const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]));
const { corpus_report_length, corpus_report_byte } = instance.exports;
process.stdout.write(
  Uint8Array.from({ length: corpus_report_length() }, (_, index) => corpus_report_byte(index)),
);
