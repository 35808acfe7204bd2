import { copyFileSync, mkdirSync, readdirSync, readFileSync, realpathSync, statSync, writeFileSync } from "node:fs";
import { builtinModules } from "node:module";
import { join, sep } from "node:path";
import { inAscii, licenceNotices, packagesIn } from "./licences.js";
import { onnxWasm, wasmFileIn } from "./onnx-wasm.js";
import { pack } from "./pack.js";

const THREADS = {
  engine: "obsidian-plugin/engine/main.ts",
  feeds: "obsidian-plugin/engine/feeds-main.ts",
  embed: "obsidian-plugin/engine/embed/main.ts",
};

/** An esbuild plugin that makes a module from text. */
const generated = (name, contents) => ({
  name,
  setup(bundler) {
    bundler.onResolve({ filter: new RegExp(`^${name}$`) }, ({ path }) => ({ path, namespace: name }));
    bundler.onLoad({ filter: /./, namespace: name }, () => ({ contents }));
  },
});

/** Swaps the modules that need the daemon's package folder for the plugin's own. */
const withoutPackageFolder = (root) => ({
  name: "without-package-folder",
  setup(bundler) {
    const own = (file) => () => ({ path: join(root, "obsidian-plugin", "engine", "computer", file) });
    bundler.onResolve({ filter: /^\..*\/installation\.js$/ }, own("installation.ts"));
    bundler.onResolve({ filter: /^node-sqlite3-wasm$/ }, own("no-sqlite.ts"));
  },
});

/**
 * A worker in the desktop app has the browser's streams. undici passes its streams to Node's `finished`, which throws
 * for any but Node's own.
 */
const undiciOnNodeStreams = {
  name: "undici-on-node-streams",
  setup(bundler) {
    bundler.onLoad({ filter: /[\\/]undici[\\/]lib[\\/](?:core|web)[\\/].*\.js$/ }, ({ path }) => {
      const text = readFileSync(path, "utf8");
      const streams = 'const { ReadableStream, TransformStream } = require("node:stream/web");';
      return /\bReadableStream\b/.test(text) ? { contents: `"use strict";${streams}${text}` } : undefined;
    });
  },
};

function templateOf(root) {
  const folder = join(root, "vault-template");
  const files = readdirSync(folder, { recursive: true }).filter((name) => statSync(join(folder, name)).isFile());
  return Object.fromEntries(
    files.sort().map((name) => [name.split(sep).join("/"), readFileSync(join(folder, name), "utf8")]),
  );
}

/**
 * Makes the three files of an Obsidian release in `dist/plugin/`. Obsidian loads one script, so each worker's code and
 * the WebAssembly runtime go into `main.js`, compressed.
 */
export async function buildPlugin(esbuild, root, { version, build }) {
  const outdir = join(root, "dist", "plugin");
  const common = { absWorkingDir: root, bundle: true, target: "es2022", logLevel: "warning", legalComments: "none" };
  const runtime = realpathSync(join(root, "node_modules", "onnxruntime-web"));
  const packages = [runtime];
  const bundledFiles = Object.entries({ version, build, template: templateOf(root) })
    .map(([name, value]) => `export const ${name} = ${JSON.stringify(value)};`)
    .join("\n");

  /** One function that refers to nothing outside itself. Node's modules are required only when they are first used. */
  async function threadOf(entryPoint) {
    const { outputFiles, metafile } = await esbuild.build({
      ...common,
      entryPoints: [entryPoint],
      format: "iife",
      minify: true,
      charset: "utf8",
      // The browser build of one of remark's parts needs a document, which a worker lacks.
      conditions: ["worker"],
      external: ["node:*", ...builtinModules.filter((name) => name !== "buffer")],
      plugins: [generated("bundled-files", bundledFiles), withoutPackageFolder(root), undiciOnNodeStreams, onnxWasm],
      metafile: true,
      write: false,
    });
    packages.push(...packagesIn(root, metafile));
    return `function (threadPort) {\n${outputFiles[0].text}}`;
  }

  const parts = { runtime: await pack(root, readFileSync(wasmFileIn(root))) };
  for (const [name, entry] of Object.entries(THREADS)) {
    parts[name] = await pack(root, Buffer.from(await threadOf(entry)));
  }
  const unpacker = await threadOf("obsidian-plugin/threads/unpack-main.ts");
  const holders = Object.keys(parts).map((name) => `${name}: packed_${name}`);
  const { outputFiles, metafile } = await esbuild.build({
    ...common,
    entryPoints: ["obsidian-plugin/main.ts"],
    format: "cjs",
    minify: true,
    external: ["obsidian", "@codemirror/*"],
    plugins: [generated("packed-parts", `export const unpacker = ${unpacker};\nexport const parts = { ${holders} };`)],
    metafile: true,
    write: false,
  });
  const script = [
    inAscii(outputFiles[0].text),
    // Obsidian parses the script on the main thread, and skips a comment far faster than it reads a string.
    ...Object.entries(parts).map(([name, text]) => `function packed_${name}() {//${text}\n}\n`),
    licenceNotices([...packages, ...packagesIn(root, metafile)]),
  ];
  mkdirSync(outdir, { recursive: true });
  writeFileSync(join(outdir, "main.js"), script.join(""));
  await esbuild.build({
    ...common,
    charset: "utf8",
    entryPoints: { styles: "obsidian-plugin/styles/index.css" },
    outdir,
  });
  copyFileSync(join(root, "manifest.json"), join(outdir, "manifest.json"));
}
