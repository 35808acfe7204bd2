import { type App, parseLinktext } from "obsidian";
import { WIKILINK } from "../../daemon/core/notes/references.js";
import type { Layout } from "../../daemon/core/vault/layout.js";
import type { VaultPath } from "../../daemon/core/vault/paths.js";
import type { Exposure } from "../platform/exposure.js";
import type { Passage } from "../recall/passage.js";

/** Who could read words in a new note that they cannot read where the words are now. */
export type Leak = "agents" | "remote";

export async function leaksOf(exposure: Exposure, origins: VaultPath[], into: VaultPath): Promise<Leak[]> {
  const leaks: Leak[] = [];
  if (!exposure.isPrivate(into) && origins.some(exposure.isPrivate)) leaks.push("agents");
  const kept = await Promise.all(origins.map((path) => exposure.isKeptFromRemote(path)));
  if (kept.includes(true) && !(await exposure.isKeptFromRemote(into))) leaks.push("remote");
  return leaks;
}

/** The notes whose words a passage may hold. What Notewell wrote is as private as the notes that it cites. */
export function originsOf({ metadataCache }: App, layout: Layout, { file, kind, text }: Passage): VaultPath[] {
  const { path } = file;
  if (!layout.owns(path) || ["conversation", "thought", "book", "article"].includes(kind)) return [path];
  // Each memory cites its own evidence. In other notes, any part may come from any note that is cited.
  const cited = [...text.matchAll(new RegExp(WIKILINK, "g"))].flatMap(
    ([, inside]) => metadataCache.getFirstLinkpathDest(parseLinktext(inside!.split("|")[0]!).path, path)?.path ?? [],
  );
  return [path, ...cited, ...(kind === "memory" ? [] : Object.keys(metadataCache.resolvedLinks[path] ?? {}))];
}
