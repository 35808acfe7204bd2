import { createHash } from "node:crypto";
import {
  chmodSync,
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { buildPlugin } from "./build-plugin.js";
import { onnxWasm, wasmFileIn } from "./onnx-wasm.js";

const PLATFORM = join(process.platform, process.arch);

/** Hashes everything that the build depends on. */
function sourceHash(root) {
  const sources = ["daemon", "obsidian-plugin", "scripts", "vault-template"].flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true }).map((name) => join(folder, name)),
  );
  const hash = createHash("sha256").update(PLATFORM);
  for (const name of [...sources.sort(), "package.json", "package-lock.json", "manifest.json"]) {
    if (statSync(join(root, name), { throwIfNoEntry: false })?.isFile()) {
      hash.update(name).update(readFileSync(join(root, name)));
    }
  }
  return hash.digest("hex").slice(0, 16);
}

/** Bundles the program into `dist/`, unless it is up to date. A split bundle starts far sooner than loose modules. */
export async function build(root) {
  const dist = join(root, "dist");
  const { version } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  const hash = sourceHash(root);
  const stamp = JSON.stringify({ version, build: hash });
  if (existsSync(join(dist, "build.json")) && readFileSync(join(dist, "build.json"), "utf8") === stamp) return;

  const require = createRequire(join(root, "package.json"));
  const esbuild = require("esbuild");
  const common = { absWorkingDir: root, bundle: true, platform: "node", target: "node20.19", logLevel: "warning" };
  rmSync(dist, { recursive: true, force: true });
  await esbuild.build({
    ...common,
    entryPoints: {
      notewell: "daemon/serve/cli/main.ts",
      "embed-worker": "daemon/node/embed/worker.ts",
      "index-worker": "daemon/node/disk/index-worker.ts",
      "feed-worker": "daemon/features/feeds/node/worker.ts",
      "pdf-worker": "daemon/node/pdf/worker.ts",
    },
    outdir: dist,
    format: "esm",
    splitting: true,
    // It loads its WebAssembly from beside its own file.
    external: ["node-sqlite3-wasm"],
    // Some dependencies are CommonJS, and call `require` for Node's own modules.
    banner: {
      js: 'import { createRequire as requireFor } from "node:module"; const require = requireFor(import.meta.url);',
    },
    plugins: [
      {
        name: "onnx-runtime",
        setup: (bundler) =>
          bundler.onResolve({ filter: /^onnxruntime-node$/ }, () => ({ path: "./onnx/lib/index.cjs", external: true })),
      },
      onnxWasm,
      feishuSdk(require),
    ],
  });
  await copyRuntime(esbuild, common, dirname(require.resolve("onnxruntime-node/package.json")), join(dist, "onnx"));
  cpSync(wasmFileIn(root), join(dist, "onnx", "runtime.wasm"));
  await buildPdfThread(esbuild, common, dirname(require.resolve("pdfjs-dist/package.json")), join(dist, "pdf"));
  await buildPlugin(esbuild, root, { version, build: hash });
  chmodSync(join(dist, "notewell.js"), 0o755);
  writeFileSync(join(dist, "build.json"), stamp);
}

/** Only the SDK's ES build lets the bundler drop its unused 5 MB, but that build still names CommonJS's `__dirname`. */
function feishuSdk(require) {
  const path = require.resolve("@larksuiteoapi/node-sdk/es/index.js");
  return {
    name: "feishu-sdk",
    setup(bundler) {
      bundler.onResolve({ filter: /^@larksuiteoapi\/node-sdk$/ }, () => ({ path }));
      bundler.onLoad({ filter: /node-sdk[\\/]es[\\/]index\.js$/ }, () => ({
        contents: readFileSync(path, "utf8").replaceAll("__dirname", "import.meta.dirname"),
      }));
    },
  };
}

/** PDF.js is bundled without the native library that it would load for drawing, and with its character maps. */
async function buildPdfThread(esbuild, common, library, target) {
  const withoutCanvas = ({ path }) => ({
    contents: readFileSync(path, "utf8").replaceAll('require("@napi-rs/canvas")', "({})"),
  });
  await esbuild.build({
    ...common,
    entryPoints: ["daemon/node/pdf/thread.ts"],
    outdir: target,
    format: "esm",
    plugins: [{ name: "no-canvas", setup: (bundler) => bundler.onLoad({ filter: /[\\/]pdf\.mjs$/ }, withoutCanvas) }],
  });
  for (const name of ["cmaps", "LICENSE"]) cpSync(join(library, name), join(target, name), { recursive: true });
}

/**
 * As a dependency, ONNX Runtime would run an install script that downloads CUDA libraries, which Notewell does not
 * use, and that fails offline. So this platform's CPU build is copied into `dist/` instead. Where that cannot load,
 * as in a packed copy on another system, the WebAssembly build serves.
 */
async function copyRuntime(esbuild, common, runtime, target) {
  mkdirSync(target, { recursive: true });
  // Its loader looks for the native files in `../bin`, so that layout is kept.
  await esbuild.build({
    ...common,
    entryPoints: [join(runtime, "dist", "index.js")],
    outfile: join(target, "lib", "index.cjs"),
    external: ["*.node"],
  });
  for (const api of readdirSync(join(runtime, "bin"))) {
    const native = join("bin", api, PLATFORM);
    const filter = (file) => !/providers_(cuda|tensorrt)/.test(file);
    if (existsSync(join(runtime, native))) {
      cpSync(join(runtime, native), join(target, native), { recursive: true, filter });
    }
  }
}
