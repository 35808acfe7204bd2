import { copyFileSync } from "node:fs";
import { join } from "node:path";

/** Makes the three files of an Obsidian release in `dist/plugin/`. */
export async function buildPlugin(esbuild, root) {
  const outdir = join(root, "dist", "plugin");
  const common = {
    absWorkingDir: root,
    bundle: true,
    target: "es2022",
    charset: "utf8",
    logLevel: "warning",
  };
  const engine = await esbuild.build({
    ...common,
    entryPoints: ["obsidian-plugin/local/engine-main.ts"],
    format: "iife",
    // The browser build of one of remark's parts needs a document, which a worker lacks.
    conditions: ["worker"],
    write: false,
  });
  // Obsidian loads one script, so the engine goes into it as one function that refers to nothing outside itself.
  const contents = `export default function (enginePort) {\n${engine.outputFiles[0].text}}`;
  await esbuild.build({
    ...common,
    entryPoints: { main: "obsidian-plugin/main.ts" },
    outdir,
    format: "cjs",
    minify: true,
    external: ["obsidian", "@codemirror/*"],
    plugins: [
      {
        name: "engine",
        setup(bundler) {
          bundler.onResolve({ filter: /^bundled-engine$/ }, ({ path }) => ({ path, namespace: "engine" }));
          bundler.onLoad({ filter: /./, namespace: "engine" }, () => ({ contents }));
        },
      },
    ],
  });
  await esbuild.build({ ...common, entryPoints: { styles: "obsidian-plugin/styles/index.css" }, outdir });
  copyFileSync(join(root, "manifest.json"), join(outdir, "manifest.json"));
}
