import { fileNameOf, folderOf, type VaultPath } from "../vault/paths.js";

/** A key that a link's target shares with its file: the name in lower case, without folder or `.md`. */
export function nameKey(pathOrTarget: string): string {
  return fileNameOf(pathOrTarget).toLowerCase().replace(/\.md$/, "");
}

/** A resolver for a fixed list of files. */
export function resolverFor(paths: Iterable<VaultPath>): LinkResolver {
  const namesakes = new Map<string, VaultPath[]>();
  for (const path of new Set(paths)) {
    if (!namesakes.get(nameKey(path))?.push(path)) namesakes.set(nameKey(path), [path]);
  }
  return new LinkResolver((key) => namesakes.get(key) ?? []);
}

/** Finds the file that a link points at, by Obsidian's rules. Aliases and titles play no part. */
export class LinkResolver {
  /** `withKey` gives the files for which `nameKey` gives this key. */
  constructor(private readonly withKey: (key: string) => readonly VaultPath[]) {}

  named(name: string): readonly VaultPath[] {
    return this.withKey(nameKey(name));
  }

  resolve(target: string, from: VaultPath): VaultPath | undefined {
    if (target === "") return from;
    // A name with a dot may be a whole file name. If no such file exists, it is taken as a note's name.
    const asWritten = fileNameOf(target).includes(".") ? this.resolveFile(target, from) : undefined;
    return asWritten ?? this.resolveFile(`${target}.md`, from);
  }

  private resolveFile(file: string, from: VaultPath): VaultPath | undefined {
    const candidates = this.named(file);
    const at = (path: string | undefined) =>
      candidates.find((each) => each === path) ?? candidates.find((each) => each.toLowerCase() === path?.toLowerCase());
    if (file.startsWith("/")) return at(file.slice(1));
    const beside = at(joined(folderOf(from), file));
    if (/^\.\.?\//.test(file)) return beside;
    const ending = `/${file.toLowerCase()}`;
    return at(file) ?? beside ?? shortest(candidates.filter((each) => each.toLowerCase().endsWith(ending)));
  }
}

/**
 * Obsidian does not define which of two equally short paths wins. Alphabetical order decides here, so that every device
 * agrees.
 */
function shortest(paths: VaultPath[]): VaultPath | undefined {
  return paths.sort((a, b) => a.length - b.length || (a < b ? -1 : 1))[0];
}

function joined(folder: string, relative: string): string | undefined {
  const parts = folder === "" ? [] : folder.split("/");
  for (const part of relative.split("/")) {
    if (part !== "..") parts.push(...(part === "." ? [] : [part]));
    else if (parts.pop() === undefined) return undefined;
  }
  return parts.join("/");
}
