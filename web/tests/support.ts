// The site on a plain host, and the page as a reader works it.

import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, readdirSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";
import { deflateSync } from "node:zlib";
import { type Locator, type Page, test as base, expect } from "@playwright/test";
import { CHECK_DEFAULTS, type Inputs } from "../page/state.ts";

export { expect };
export const ROOT = join(import.meta.dirname, "../..");
const SITE = join(ROOT, "target/playground");
const FOLDER = "/some/deep%20folder/";
const TYPES: Record<string, string> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
};

export function read(path: string): string {
  return readFileSync(join(ROOT, path), "utf8");
}

/** Written apart from `link.ts`, from the format in the manual. */
export function fragment(state: unknown, version = 1): string {
  return `#v${version}=${deflateSync(JSON.stringify(state)).toString("base64url")}=`;
}

export function checkState(text: string, options: Partial<Inputs["check"]> = {}) {
  return { view: "check", check: { ...CHECK_DEFAULTS, text, ...options } };
}

/** Runs the command, and gives what it prints. */
export function irlaw(words: string[], input?: string): string {
  if (!process.env.IRLAW)
    throw new Error("IRLAW must name the command: run `scripts/playground test`");
  const run = spawnSync(process.env.IRLAW, words, {
    cwd: ROOT,
    input,
    encoding: "utf8",
    timeout: 300_000,
  });
  if (run.error) throw run.error;
  return run.stdout;
}

export function objects<T>(json: string): T[] {
  return json
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line) as T);
}

export class Playground {
  readonly page: Page;
  readonly address: string;
  readonly view: Locator;
  readonly status: Locator;
  readonly editor: Locator;

  constructor(page: Page, address: string) {
    this.page = page;
    this.address = address;
    this.view = page.getByRole("tabpanel");
    this.status = this.view.getByRole("status");
    this.editor = this.view.locator(".cm-content");
  }

  async load(hash = "") {
    await this.page.goto("about:blank");
    await this.page.goto(this.address + hash);
    await this.done();
  }

  /** Opens a link in the page that is loaded, and waits until its run has begun. */
  async follow(hash: string) {
    await this.page.evaluate((hash) => {
      for (const it of document.querySelectorAll(".status")) it.removeAttribute("data-state");
      if (location.hash === hash) dispatchEvent(new Event("hashchange"));
      location.hash = hash;
    }, hash);
    await expect(this.status).toHaveAttribute("data-state", /./);
  }

  async open(state: unknown) {
    await this.follow(fragment(state));
    await this.done();
  }

  async done() {
    await expect(this.status).toHaveAttribute("data-state", "done");
  }

  async press(name: string) {
    await this.page.getByRole("button", { name, exact: true }).click();
  }

  async tab(name: string) {
    await this.page.getByRole("tab", { name }).click();
    await this.done();
  }

  async choose(label: string, option: string) {
    await this.view.getByRole("combobox", { name: label }).selectOption({ label: option });
    await this.done();
  }

  async paste(text: string) {
    await this.page.evaluate((text) => navigator.clipboard.writeText(text), text);
    await this.editor.click();
    await this.page.keyboard.press("ControlOrMeta+a");
    await this.page.keyboard.press("ControlOrMeta+v");
  }

  async text() {
    await this.editor.click();
    await this.page.keyboard.press("ControlOrMeta+a");
    await this.page.keyboard.press("ControlOrMeta+c");
    return this.clipboard();
  }

  clipboard() {
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  async copy(button: string) {
    await this.page.evaluate(() => navigator.clipboard.writeText(""));
    await this.press(button);
    await expect.poll(() => this.clipboard()).not.toBe("");
    return this.clipboard();
  }

  /** Of each pair in each byte order. */
  verdicts() {
    return this.view
      .locator("[data-endian]")
      .evaluateAll((all) => all.map((it) => it.dataset.verdict));
  }

  line(text: string) {
    return this.view.locator(".cm-line", { hasText: text });
  }
}

export const test = base.extend<{ playground: Playground }, { address: string }>({
  // The host knows no type for WebAssembly, compresses nothing, and sets no other header.
  address: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads the pattern.
    async ({}, use) => {
      const server = createServer(({ url }, response) => {
        const name = readdirSync(SITE).find(
          (it) => url === FOLDER + (it === "index.html" ? "" : it),
        );
        response.writeHead(name ? 200 : 404, {
          "Content-Type": TYPES[extname(name ?? "")] ?? "text/plain",
        });
        response.end(name && readFileSync(join(SITE, name)));
      });
      await once(server.listen(0, "127.0.0.1"), "listening");
      await use(`http://127.0.0.1:${(server.address() as AddressInfo).port}${FOLDER}`);
      server.close();
    },
    { scope: "worker" },
  ],
  // Each test also requires that nothing throws, and that nothing is requested after the load.
  playground: async ({ page, address }, use) => {
    const faults: string[] = [];
    let hasLoaded = false;
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (it) => it.type() === "error" && faults.push(it.text()));
    page.on("load", () => (hasLoaded = true));
    page.on("request", (request) => {
      if (request.isNavigationRequest()) hasLoaded = false;
      if (request.url().startsWith("blob:")) return;
      if (hasLoaded || !request.url().startsWith(address))
        faults.push(`requested ${request.url()}`);
    });
    const playground = new Playground(page, address);
    await playground.load();
    await use(playground);
    expect(faults).toEqual([]);
  },
});
