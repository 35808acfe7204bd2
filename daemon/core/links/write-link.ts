import { fileNameOf, folderOf, noteNameOf, type VaultPath } from "../vault/paths.js";
import type { LinkResolver } from "./resolver.js";

/** A link to the file: by its bare name if no other file has it, else by its whole path. */
export function linkTo(path: VaultPath, resolver: LinkResolver): string {
  const name = noteNameOf(path);
  if (breaksWikilink(path)) return spelledOutLink(path, name);
  const target = path.replace(/\.md$/i, "");
  const isUnique = resolver.named(path).every((namesake) => namesake === path);
  return isUnique || !target.includes("/")
    ? `[[${target.slice(target.lastIndexOf("/") + 1)}]]`
    : `[[${target}|${name}]]`;
}

/** These characters end or split a wikilink. */
export const breaksWikilink = (path: VaultPath) => /[[\]|^#:]|%%/.test(path);

/**
 * Writes a Markdown link. It can carry any character encoded except `#`, where Obsidian ends the path even after
 * decoding. A file with `#` in its name is opened through the plugin instead.
 */
export function spelledOutLink(path: VaultPath, label: string, subpath = ""): string {
  const address = canBeLinked(path)
    ? encodedPath(path) + subpath.replace(/[\s%()]/g, encodedCharacter)
    : `obsidian://notewell?note=${encodedPath(path)}`;
  return `[${label.replace(/[[\]|%\\]/g, " ").trim()}](${address})`;
}

export const encodedPath = (path: string) => path.replace(/[\s%()[\]<>|^#:&+?=\\`"]/g, encodedCharacter);

const encodedCharacter = (character: string) =>
  /[()]/.test(character) ? `%${character.charCodeAt(0).toString(16)}` : encodeURIComponent(character);

/** No link of Obsidian's own can reach a name with `#` in it, since the path ends there. */
export function canBeLinked(path: VaultPath): boolean {
  return !/[#\n]/.test(path);
}

/**
 * The target that leads from the note `from` to `path`, in the style of an earlier target: a bare name, a relative
 * path or a whole one, with or without `.md`.
 */
export function targetLike(earlier: string, from: VaultPath, path: VaultPath, resolver: LinkResolver): string {
  const whole = /\.md$/i.test(earlier) ? path : path.replace(/\.md$/i, "");
  if (earlier.startsWith("/")) return `/${whole}`;
  if (/^\.\.?\//.test(earlier)) return relativePath(folderOf(from), whole);
  const name = fileNameOf(whole);
  const isUnique = resolver.named(path).every((namesake) => namesake === path);
  return isUnique && !earlier.includes("/") ? name : whole;
}

function relativePath(folder: string, path: VaultPath): string {
  const [here, there] = [folder === "" ? [] : folder.split("/"), path.split("/")];
  let shared = 0;
  while (shared < here.length && shared < there.length - 1 && here[shared] === there[shared]) shared++;
  return ("../".repeat(here.length - shared) || "./") + there.slice(shared).join("/");
}
