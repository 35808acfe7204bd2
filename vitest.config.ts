import { join } from "node:path";
import envPaths from "env-paths";
import { defineConfig } from "vitest/config";

/** This is outside the project, so that `npm ci` does not wipe the models, and apart from the models in real use. */
const MODEL_CACHE = join(envPaths("notewell", { suffix: "" }).cache, "test-models");
const IN_JSDOM = ["page-loader", "plugin", "text", "ways"].map((name) => `test/plugin/${name}.test.ts`);

export default defineConfig({
  // The real package holds only types.
  resolve: {
    alias: {
      obsidian: "obsidian-test-mocks/obsidian",
      "bundled-files": join(import.meta.dirname, "test/support/bundled-files.ts"),
    },
  },
  test: {
    globalSetup: ["test/support/global-setup.ts"],
    setupFiles: ["test/support/setup.ts"],
    // Generous, since they guard against a hang and measure nothing.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 60_000, interval: 50 } },
    maxWorkers: 3,
    // What the tests read must not depend on whether their own report is in colour.
    env: { FORCE_COLOR: "0", TEST_MODEL_CACHE: MODEL_CACHE, ORT_DISABLE_TELEMETRY: "1" },
    projects: [
      // Loading the program anew for each file would take longer than most files do.
      { extends: true, test: { name: "node", include: ["test/**/*.test.ts"], exclude: IN_JSDOM, isolate: false } },
      { extends: true, test: { name: "jsdom", include: IN_JSDOM } },
    ],
  },
});
