import { resolve } from "node:path";
import { defineConfig } from "vitest/config";

const IN_JSDOM = ["test/plugin/text.test.ts", "test/plugin/plugin.test.ts"];

export default defineConfig({
  // The real package holds only types.
  resolve: { alias: { obsidian: "obsidian-test-mocks/obsidian" } },
  test: {
    globalSetup: ["test/support/global-setup.ts"],
    setupFiles: ["test/support/setup.ts"],
    // Generous, since they guard against a hang and measure nothing.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 60_000, interval: 50 } },
    maxWorkers: 3,
    env: { TEST_MODEL_CACHE: resolve("node_modules/.cache/notewell-models"), ORT_DISABLE_TELEMETRY: "1" },
    projects: [
      // Loading the program anew for each file would take longer than most files do.
      { extends: true, test: { name: "node", include: ["test/**/*.test.ts"], exclude: IN_JSDOM, isolate: false } },
      { extends: true, test: { name: "jsdom", include: IN_JSDOM } },
    ],
  },
});
