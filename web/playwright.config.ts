import { execFileSync } from "node:child_process";
import { defineConfig } from "@playwright/test";

const chromium = process.env.CHROMIUM ?? "chromium";
const executablePath = execFileSync("sh", ["-c", 'command -v "$0"', chromium], {
  encoding: "utf8",
}).trim();

export default defineConfig({
  testDir: "tests",
  outputDir: "../target/playground-tests",
  // These only end a test that hangs.
  timeout: 600_000,
  expect: { timeout: 30_000 },
  forbidOnly: true,
  workers: 1,
  reporter: "list",
  use: {
    actionTimeout: 60_000,
    launchOptions: { executablePath, args: ["--disable-gpu", "--disable-quic"] },
    viewport: { width: 1280, height: 800 },
    permissions: ["clipboard-read", "clipboard-write"],
  },
  projects: [
    { name: "test", testMatch: "*.test.ts" },
    { name: "bench", testMatch: "bench.ts", outputDir: "../target/playground-bench" },
  ],
});
