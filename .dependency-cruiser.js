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
    mayImport("node", "kernel", "core"),
    mayImport("features", "node", "kernel", "core"),
    mayImport("serve", "features", "node", "kernel", "core"),
    ...FEATURES.flatMap((name, at) => {
      const from = { path: `^daemon/features/${name}/` };
      const later = FEATURES.slice(at + 1);
      return [
        rule(`${name}-imports-no-later-feature`, from, {
          path: `^daemon/features/(${[...later, "index"].join("|")})[/.]`,
        }),
        rule(`${name}-imports-other-features-by-index`, from, {
          path: `^daemon/features/(?!${name}/)[^/]+/`,
          pathNot: "^daemon/features/[^/]+/(index|api|node/index|cli/index)\\.ts$",
        }),
      ];
    }),
    rule(
      "engine-needs-no-adapter",
      { path: "^daemon/features/", pathNot: NODE_PARTS },
      { path: ["^daemon/node/", ...NODE_PARTS] },
    ),
    rule(
      "engine-needs-no-node",
      { path: "^(daemon/(core|kernel|features)|obsidian-plugin)/", pathNot: NODE_PARTS },
      { dependencyTypes: ["core"] },
    ),
    rule(
      "plugin-imports",
      { path: "^obsidian-plugin/" },
      {
        path: "^(daemon|test)/",
        pathNot: "^daemon/(core/|kernel/|features/api\\.ts$|features/[^/]+/(api|messages)\\.ts$)",
      },
    ),
  ],
  options: { tsPreCompilationDeps: true, doNotFollow: { path: "node_modules" } },
};
