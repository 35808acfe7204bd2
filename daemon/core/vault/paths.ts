import { NotewellError } from "../errors.js";
import { vaultFileMessages } from "./messages.js";

/** Relative to the vault, with `/` between folders, in composed (NFC) form. */
export type VaultPath = string;

export function folderOf(path: VaultPath): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

export function fileNameOf(path: VaultPath): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

export function withoutExtension(path: string): string {
  return path.replace(/\.(md|canvas)$/i, "");
}

export function noteNameOf(path: VaultPath): string {
  return withoutExtension(fileNameOf(path));
}

export function isNotePath(path: VaultPath): boolean {
  return /\.(md|canvas)$/i.test(path);
}

export function isCanvasPath(path: VaultPath): boolean {
  return /\.canvas$/i.test(path);
}

/** A PDF is searched like a note, but is never read or edited as one. */
export function isPdfPath(path: VaultPath): boolean {
  return /\.pdf$/i.test(path);
}

export const isRuleFile = (path: string) => /(?:^|\/)\.git(?:ignore|attributes)$/.test(path);

/** Obsidian's window layout, which it rewrites all the time and which differs on each device. */
export const isWindowLayout = (path: string) => /(?:^|\/)\.[^/]+\/workspace(?:s|-mobile)?(?:\.json)?$/.test(path);

/** Obsidian does not see names that start with a dot, nor anything below them. */
export function isHidden(path: VaultPath): boolean {
  return path.startsWith(".") || path.includes("/.");
}

export function isWithin(path: VaultPath, folder: string): boolean {
  return folder === "" || path === folder || path.startsWith(`${folder}/`);
}

/** Normalises a path that came from outside. Throws if it is hidden or outside the vault. */
export function toVaultPath(given: string): VaultPath {
  const slashed = given.normalize("NFC").replaceAll("\\", "/");
  const parts = slashed.split("/").filter((part) => part !== "" && part !== ".");
  if (/^(\/|[a-z]:\/)/i.test(slashed) || parts.includes("..") || slashed.includes("\0")) {
    throw new NotewellError("forbidden", vaultFileMessages.outside({ path: given }));
  }
  const path = parts.join("/");
  if (isHidden(path)) {
    throw new NotewellError("forbidden", vaultFileMessages.hidden({ path: given }));
  }
  return path;
}

/** A name that every common file system accepts and that does not break a link. */
export function safeFileName(wanted: string): string {
  const plain = wanted
    .normalize("NFC")
    .replace(/[^\p{L}\p{N}\p{M} _,'()&+-]+/gu, " ")
    .replace(/[\uFE00-\uFE0F]/g, "")
    .replace(/ +/g, " ");
  const name = [...plain.trim()].slice(0, 50).join("").trim();
  return /^(con|prn|aux|nul|com\d|lpt\d)$/i.test(name) ? `${name}_` : name;
}

/** Folds letter case and Unicode form. Paths that fold to the same string are one file on macOS, Windows and phones. */
export function foldedPath(path: string): string {
  return path.normalize("NFC").toLowerCase();
}

/** Obsidian composes every name, and turns no-break spaces into plain ones. A Mac puts one in each screenshot's name. */
export const asObsidianSpells = (path: string) => path.replace(/[\u00a0\u202f]/g, " ").normalize("NFC");

/** The folders that contain the path, outermost first. */
export function foldersAbove(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
}
