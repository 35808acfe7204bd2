import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import obsidian from "eslint-plugin-obsidianmd";
import globals from "globals";
import typescript from "typescript-eslint";

/** This code runs in workers, which have no window and no Obsidian API for the plugin's rules to be about. */
const WORKERS = "obsidian-plugin/engine/**/*.ts";

export default defineConfig(
  { ignores: ["dist/", "release/"] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    rules: { eqeqeq: "error", curly: ["error", "multi-line"], "no-control-regex": "off" },
  },
  { files: ["test/**/*.ts", "*.ts"], extends: [typescript.configs.recommended] },
  {
    files: ["daemon/**/*.ts", WORKERS],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
  },
  {
    files: ["test/plugin/host/**", "test/plugin/*.browser.test.ts", "test/bench/plugin*.js", "test/support/browser.ts"],
    languageOptions: { globals: { ...globals.browser, createDiv: "readonly", createEl: "readonly" } },
  },
  {
    files: ["obsidian-plugin/**/*.ts"],
    ignores: [WORKERS],
    extends: [obsidian.configs.recommended],
    languageOptions: { parserOptions: { projectService: true } },
  },
);
