// The state as a URL's fragment: `#v1=`, JSON that zlib has compressed, in base64url, and `=`.
// zlib's checksum shows damage. The last `=` keeps a chat from cutting off a final `_`, and
// what follows it is ignored.
//
// Each released version must open in every later release. A new key needs a default in `state.ts`.
// Any other change needs a new version, and a step here from the old one.

import * as v from "valibot";
import { STATE, type State } from "./state.ts";

const LINK_VERSION = 1;
/** Of the JSON, and of the URL, which Chromium cuts off at 2 MiB. */
const MOST_BYTES = 32 << 20;
const MOST_CHARACTERS = 2_000_000;

export async function toFragment(state: State): Promise<string> {
  const json = new Blob([JSON.stringify(state)]);
  const stream = json.stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  if (json.size > MOST_BYTES || base64.length > MOST_CHARACTERS) {
    throw new Error("This is too large for a link, so a reload would lose it.");
  }
  const data = base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return `#v${String(LINK_VERSION)}=${data}=`;
}

export async function fromFragment(fragment: string): Promise<State> {
  const [, version, data] = /^#v(\d+)=([\w-]+)(?:=|$)/.exec(fragment.replace(/%3d/gi, "=")) ?? [];
  if (Number(version) > LINK_VERSION) {
    throw new Error("This link comes from a later release of irlaw, so it cannot be opened.");
  }
  try {
    if (Number(version) !== LINK_VERSION || data === undefined) throw new Error("no version");
    return v.parse(STATE, await inflate(data));
  } catch {
    throw new Error("This link is damaged, so it cannot be opened. Was all of it copied?");
  }
}

async function inflate(data: string): Promise<unknown> {
  const binary = atob(data.replaceAll("-", "+").replaceAll("_", "/"));
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, out) {
      size += chunk.length;
      if (size > MOST_BYTES) throw new Error("too large");
      out.enqueue(chunk);
    },
  });
  const stream = new Blob([Uint8Array.from(binary, (it) => it.charCodeAt(0))]).stream();
  return new Response(
    stream.pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit),
  ).json();
}
