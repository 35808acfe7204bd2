// The import rules of docs/architecture.md. `npm run lint` checks them, type imports included.
const FEATURES = [
  "vault",
  "sync",
  "learning",
  "topics",
  "reading",
  "tools",
  "skills",
  "library",
  "feeds",
  "research",
  "guardian",
  "agents",
  "gateway",
  "chat",
  "tidy",
];

/** The parts of features that need Node. Only `serve`, and other such parts, may import them. */
const NODE_PARTS = ["^daemon/features/[^/]+/(node|cli)/", "^daemon/features/cli\\.ts$"];

/** The plugin's worker loads these only on a computer. */
const PLUGIN_ON_NODE = "^obsidian-plugin/engine/computer/";

const rule = (name, from, to) => ({ name, severity: "error", from, to });
const mayImport = (folder, ...allowed) =>
  rule(
    `${folder}-imports`,
    { path: `^daemon/${folder}/` },
    { path: "^(daemon|obsidian-plugin|test)/", pathNot: `^daemon/(${[folder, ...allowed].join("|")})/` },
  );

export default {
  forbidden: [
    rule("no-cycle", {}, { circular: true }),
    mayImport("core"),
    mayImport("kernel", "core"),
    mayImport("portable", "kernel", "core"),
    mayImport("node", "portable", "kernel", "core"),
    mayImport("features", "node", "portable", "kernel", "core"),
    mayImport("engine", "features", "portable", "kernel", "core"),
    mayImport("serve", "engine", "features", "node", "portable", "kernel", "core"),
    ...FEATURES.flatMap((name, at) => {
      const from = { path: `^daemon/features/${name}/` };
      const later = FEATURES.slice(at + 1);
      return [
        rule(`${name}-imports-no-later-feature`, from, {
          path: `^daemon/features/(${[...later, "index"].join("|")})[/.]`,
        }),
        rule(`${name}-imports-other-features-by-index`, from, {
          path: `^daemon/features/(?!${name}/)[^/]+/`,
          pathNot: "^daemon/features/[^/]+/(index|api|node/index|portable/index|cli/index)\\.ts$",
        }),
      ];
    }),
    rule(
      "engine-needs-no-adapter",
      { path: "^(daemon/(features|engine)|obsidian-plugin)/", pathNot: [...NODE_PARTS, PLUGIN_ON_NODE] },
      { path: ["^daemon/(node|serve)/", ...NODE_PARTS] },
    ),
    rule(
      "engine-needs-no-node",
      {
        path: "^(daemon/(core|kernel|portable|features|engine)|obsidian-plugin)/",
        pathNot: [...NODE_PARTS, PLUGIN_ON_NODE],
      },
      { dependencyTypes: ["core"] },
    ),
    rule(
      "plugin-imports",
      { path: "^obsidian-plugin/", pathNot: "^obsidian-plugin/engine/" },
      {
        path: "^(daemon|test)/",
        pathNot: "^daemon/(core/|kernel/|portable/|features/api\\.ts$|features/[^/]+/(api|messages)\\.ts$)",
      },
    ),
  ],
  options: { tsPreCompilationDeps: true, doNotFollow: { path: "node_modules" } },
};
