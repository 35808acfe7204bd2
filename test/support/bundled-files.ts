// What the plugin's build puts into the engine's bundle, for tests that run the engine with no browser.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";

const folder = join(import.meta.dirname, "../../vault-template");

export const [version, build] = ["0.0.0", "test"];
export const template = Object.fromEntries(
  readdirSync(folder, { recursive: true })
    .filter((name) => statSync(join(folder, name)).isFile())
    .map((name) => [name.replaceAll("\\", "/"), readFileSync(join(folder, name), "utf8")]),
);
