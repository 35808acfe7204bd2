import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";

export const KILN = `---
name: fire-kiln
description: Fire the pottery kiln safely
---

## Steps

1. Load the kiln.
2. Ramp slowly.

## Pitfalls

- Wet ware bursts.
`;
export const MINE = "Notewell/Skills/fire-kiln/SKILL.md";

/** A folder beside the vault, which `publish` turns into a git repository. */
export function sourceBeside(vault, files = {}, name = "studio") {
  const folder = join(vault.base, name);
  const git = (...args) => vault.git("-C", folder, ...args);
  const write = (some) => {
    for (const [path, content] of Object.entries(some)) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), content);
    }
  };
  const publish = (some = {}) => {
    write(some);
    git("init", "--quiet");
    git("add", "--all");
    git("commit", "--quiet", "--message=Revise");
  };
  write(files);
  return { folder, url: pathToFileURL(folder).href, write, publish, git };
}
