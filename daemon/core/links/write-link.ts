import { noteNameOf, type VaultPath } from "../vault/paths.js";
import type { LinkResolver } from "./resolver.js";

/** A link to the file: by its bare name if no other file has it, else by its whole path. */
export function linkTo(path: VaultPath, resolver: LinkResolver): string {
  const name = noteNameOf(path);
  // These characters end or split a wikilink, while a Markdown link can carry them encoded.
  if (/[[\]|^]|%%/.test(path)) {
    const address = encodeURI(path).replaceAll("(", "%28").replaceAll(")", "%29");
    return `[${name.replace(/[[\]|%]/g, " ").trim()}](${address})`;
  }
  const target = path.replace(/\.md$/i, "");
  const isUnique = resolver.named(path).every((namesake) => namesake === path);
  return isUnique || !target.includes("/")
    ? `[[${target.slice(target.lastIndexOf("/") + 1)}]]`
    : `[[${target}|${name}]]`;
}

/** No link can reach a name with `#` in it, since the path ends there. */
export function canBeLinked(path: VaultPath): boolean {
  return !/[#\n]/.test(path);
}
