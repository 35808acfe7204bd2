import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";

export const wasmFileIn = (root) =>
  join(root, "node_modules", "onnxruntime-web", "dist", "ort-wasm-simd-threaded.wasm");

/** The library's own entry point, which would fetch its loader from an address. */
const API_EDITS = [
  ["(await import(/*webpackIgnore:true*/e)).default", "bundledLoader"],
  // This passes `env.wasm.maxPages`, a setting of ours, on to the loader.
  ["let m={numThreads:n};", "let m={numThreads:n,maxPages:e.maxPages,locateFile:String};"],
];

/** The loader of the WebAssembly. It is given the bytes and runs one thread, so it needs nothing of Node. */
const LOADER_EDITS = [
  [/l="object"==typeof process&&.*?process\.type,/, "l=false,"],
  [/if\(l\)\{const \{createRequire:a\}=await import\("module"\);.*?\}/, "var require;"],
  [/var isPthread = [^]*/, ""],
  ["navigator.hardwareConcurrency", "1"],
  ["maximum:65536", "maximum:f.maxPages"],
];

function edited(path, edits) {
  const text = edits.reduce(
    (before, [old, next]) => {
      const after = before.replace(old, next);
      if (after === before) {
        throw new Error(`${path} no longer holds ${old}. Update scripts/onnx-wasm.js for this version.`);
      }
      return after;
    },
    readFileSync(path, "utf8"),
  );
  return text.replaceAll("import.meta.url", '""');
}

/**
 * An esbuild plugin that makes ONNX Runtime's WebAssembly build self-contained: it loads no code, and behaves alike in
 * Node, in a browser, and in the desktop app's workers, which look like both. The edits fit the pinned version only.
 */
export const onnxWasm = {
  name: "onnx-wasm",
  setup(bundler) {
    bundler.onLoad({ filter: /[\\/]ort\.wasm\.bundle\.min\.mjs$/ }, ({ path }) => ({
      contents: `import bundledLoader from "./ort-wasm-simd-threaded.mjs";\n${edited(path, API_EDITS)}`,
      resolveDir: dirname(path),
    }));
    bundler.onLoad({ filter: /[\\/]ort-wasm-simd-threaded\.mjs$/ }, ({ path }) => ({
      contents: edited(path, LOADER_EDITS),
    }));
  },
};
