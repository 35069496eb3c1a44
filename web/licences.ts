// The licences of all that the site holds a copy of.

import { execFileSync } from "node:child_process";
import { existsSync, globSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";

export interface Crate {
  name: string;
  version: string;
  license: string | null;
  manifest_path: string;
}

function cargo(words: string): string {
  return execFileSync("cargo", words.split(" "), { encoding: "utf8", maxBuffer: 64 << 20 });
}

export function crates(): Crate[] {
  const target = "wasm32-unknown-emscripten";
  const tree = cargo(
    `tree --locked -p irlaw-web -e normal,no-proc-macro --prefix none --target ${target}`,
  );
  const metadata = cargo(`metadata --locked --format-version 1 --filter-platform ${target}`);
  const { packages } = JSON.parse(metadata) as { packages: Crate[] };
  return packages.filter((it) => `\n${tree}`.includes(`\n${it.name} v${it.version}`));
}

/** `inputs` are the files of the page's bundle. */
export function licences(used: Crate[], inputs: string[], tools: string): string {
  const packages = new Set(
    inputs.flatMap((it) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(it)?.[0] ?? []),
  );
  const emscripten = globSync(join(tools, "conda/lib/emscripten-*"));
  const folders = [
    ...used.map(
      (it) => [`${it.name} (${it.license ?? "see below"})`, dirname(it.manifest_path)] as const,
    ),
    ...used.map((it) => ["CaDiCaL", join(dirname(it.manifest_path), "cadical")] as const),
    ...[...packages].map((it) => [it.replace(/.*node_modules\//, ""), it] as const),
    ...emscripten
      .flatMap((it) => [it, join(it, "system/lib/libc/musl"), join(it, "system/lib/libcxx")])
      .map((it) => [basename(it), it] as const),
  ].filter(([, folder]) => existsSync(folder));
  const entries = folders.flatMap(([name, folder]) => {
    const files = globSync("{LICENSE,COPYRIGHT}*", { cwd: folder }).map((it) => join(folder, it));
    const texts = files
      .filter((it) => statSync(it).isFile())
      .map((it) => readFileSync(it, "utf8").trim());
    return (texts.length > 0 ? texts : [""]).map((text) => ({ name, text }));
  });
  const sections = [...Map.groupBy(entries, (it) => it.text)].map(
    ([text, owners]) => `==== ${owners.map((it) => it.name).join(", ")}\n\n${text}\n`,
  );
  return sections.join("\n");
}
