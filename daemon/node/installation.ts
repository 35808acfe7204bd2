import { existsSync, readFileSync, realpathSync } from "node:fs";
import { basename, delimiter, dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

/** Searches upwards, because this code runs bundled from `dist/`, and from its source folder in tests. */
function packageRoot(): string {
  let folder = dirname(fileURLToPath(import.meta.url));
  while (!existsSync(join(folder, "vault-template")) && folder !== dirname(folder)) folder = dirname(folder);
  return folder;
}

const root = packageRoot();

export const installation = {
  template: join(root, "vault-template"),
  plugin: join(root, "dist", "plugin"),
  embedWorker: join(root, "dist", "embed-worker.js"),
  wasmRuntime: join(root, "dist", "onnx", "runtime.wasm"),
  indexWorker: join(root, "dist", "index-worker.js"),
  feedWorker: join(root, "dist", "feed-worker.js"),
  pdfWorker: join(root, "dist", "pdf-worker.js"),
  pdfThread: join(root, "dist", "pdf", "thread.js"),
  pdfCharacterMaps: join(root, "dist", "pdf", "cmaps"),
  /** `build` is a hash of the source. It tells whether a vault's copy of the plugin is this build's. */
  ...(JSON.parse(readFileSync(join(root, "dist", "build.json"), "utf8")) as { version: string; build: string }),
};

/** Prefers a package manager's link to this Node.js, because the real path changes with every upgrade. */
function nodeOnPath(env: NodeJS.ProcessEnv): string {
  const links = (env.PATH ?? "").split(delimiter).map((folder) => resolve(folder, basename(process.execPath)));
  const isPermanent = (link: string) => !/multishells|node_modules|^\/tmp\//.test(link);
  return (
    links.find((link) => isPermanent(link) && existsSync(link) && realpathSync(link) === process.execPath) ??
    process.execPath
  );
}

/** The command with which another program can start Notewell, whatever its PATH is. */
export const ownCommand = (env: NodeJS.ProcessEnv): [program: string, ...args: string[]] => [
  nodeOnPath(env),
  join(root, "dist", "notewell.js"),
];
