// What `bundle.ts` provides.

declare module "*.ll" {
  const text: string;
  export default text;
}

declare module "irlaw.wasm.zst" {
  const url: string;
  export default url;
}

declare module "irlaw.js" {
  export interface Runtime {
    HEAPU8: Uint8Array;
    addFunction(callback: (start: number, length: number) => void, signature: "vii"): number;
    _malloc(length: number): number;
    _free(start: number): void;
    _irlaw_answer(start: number, length: number, emit: number): void;
  }
  export default function start(hooks: {
    printErr(line: string): void;
    instantiateWasm(
      imports: WebAssembly.Imports,
      ready: (instance: WebAssembly.Instance) => void,
    ): void;
  }): Promise<Runtime>;
}

declare const WORKER_SCRIPT: string;
declare const VERSION: string;
