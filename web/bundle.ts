// Writes the site, for `scripts/playground build`: `node bundle.ts TOOLS SITE`.

import { mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { gzipSync } from "node:zlib";
import { type BuildOptions, build } from "esbuild";
import { crates, licences } from "./licences.ts";

const MOST_BYTES = 3_000_000;

const [tools, site] = process.argv.slice(2);
if (!tools || !site) throw new Error("usage: node bundle.ts TOOLS SITE");

const shared = {
  bundle: true,
  minify: true,
  format: "iife",
  target: "es2024",
  legalComments: "none",
  logLevel: "warning",
  alias: { "irlaw.js": join(tools, "irlaw.js"), "irlaw.wasm.zst": join(tools, "irlaw.wasm.zst") },
} satisfies BuildOptions;

const used = crates();
const worker = await build({ ...shared, entryPoints: ["page/worker.ts"], write: false });
rmSync(site, { recursive: true, force: true });
mkdirSync(site);
// Each name has a hash, so that a cache never joins the page of one release to the engine of another.
const { metafile } = await build({
  ...shared,
  entryPoints: ["page/main.ts", "page/style.css"],
  entryNames: "[name]-[hash]",
  outdir: site,
  metafile: true,
  loader: { ".ll": "text", ".zst": "file" },
  define: {
    WORKER_SCRIPT: JSON.stringify(worker.outputFiles[0]?.text),
    VERSION: JSON.stringify(used.find((it) => it.name === "irlaw-web")?.version),
  },
});

let html = readFileSync("page/index.html", "utf8");
for (const name of Object.keys(metafile.outputs).map((path) => basename(path))) {
  html = html.replace(`"${name.replace(/-\w+\./, ".")}"`, `"${name}"`);
}
writeFileSync(join(site, "index.html"), html);
writeFileSync(join(site, "licences.txt"), licences(used, Object.keys(metafile.inputs), tools));

const files = readdirSync(site).map((name) => readFileSync(join(site, name)));
const size = files.reduce((sum, bytes) => sum + gzipSync(bytes).length, 0);
console.log(`${site}: ${String(files.length)} files, ${(size / 1e6).toFixed(2)} MB with gzip`);
if (size >= MOST_BYTES) throw new Error(`the site must stay under ${String(MOST_BYTES / 1e6)} MB`);
