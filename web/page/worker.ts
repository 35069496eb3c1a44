// Runs the engine, one job at a time. It hands on the engine's events as text, which is cheaper
// to copy than objects.

import start from "irlaw.js";
import type { Done, Event, Job } from "./protocol.ts";

type Answer = (request: string) => Done;

/** What the engine prints before it aborts, such as that memory has run out. */
const lastWords: string[] = [];

async function instantiate(module: WebAssembly.Module): Promise<Answer> {
  const runtime = await start({
    printErr: (line) => lastWords.push(line),
    instantiateWasm(imports, ready) {
      ready(new WebAssembly.Instance(module, imports));
    },
  });
  const decoder = new TextDecoder();
  const emit = runtime.addFunction((at, length) => {
    postMessage(decoder.decode(runtime.HEAPU8.subarray(at, at + length)));
  }, "vii");
  return (request) => {
    const began = performance.now();
    const bytes = new TextEncoder().encode(request);
    const at = runtime._malloc(bytes.length);
    if (at === 0) throw new Error("out of memory");
    runtime.HEAPU8.set(bytes, at);
    runtime._irlaw_answer(at, bytes.length, emit);
    runtime._free(at);
    return { kind: "done", bytes: runtime.HEAPU8.length, milliseconds: performance.now() - began };
  };
}

let answer: Promise<Answer> | undefined;

onmessage = async ({ data }: MessageEvent<Job>): Promise<void> => {
  try {
    answer ??= instantiate(data.module);
    postMessage((await answer)(data.request));
  } catch (error) {
    postMessage({ kind: "crash", cause: lastWords[0] ?? String(error) } satisfies Event);
  }
};
