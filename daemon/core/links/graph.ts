import QuickLRU from "quick-lru";
import type { VaultPath } from "../vault/paths.js";
import { LinkResolver, nameKey } from "./resolver.js";

/** What the graph needs from the index. A key is the result of `nameKey`. */
export interface LinkSource {
  filesNamed(key: string): VaultPath[];
  /** At least the notes that have a link whose target has this key. */
  mayLinkTo(key: string): VaultPath[];
  /** A note's targets as written. */
  targetsIn(path: VaultPath): string[];
}

const MAX_CACHED = 4000;

/** Links between files. Edges are worked out when asked for, since any new file can change where a link leads. */
export class LinkGraph {
  readonly resolver = new LinkResolver((key) => this.cached(`named ${key}`, () => this.source.filesNamed(key)));
  private readonly cache = new QuickLRU<string, VaultPath[]>({ maxSize: MAX_CACHED });

  constructor(private readonly source: LinkSource) {}

  /** Call this whenever a file is added, changed or removed. */
  clearCache(): void {
    this.cache.clear();
  }

  links(path: VaultPath): VaultPath[] {
    return this.cached(`from ${path}`, () => [
      ...new Set(this.source.targetsIn(path).flatMap((target) => this.resolver.resolve(target, path) ?? [])),
    ]);
  }

  backlinks(path: VaultPath): VaultPath[] {
    const key = nameKey(path);
    const leadsHere = (from: VaultPath) => (target: string) =>
      nameKey(target || from) === key && this.resolver.resolve(target, from) === path;
    return this.cached(`to ${path}`, () =>
      this.source
        .mayLinkTo(key)
        .filter((from) => this.source.targetsIn(from).some(leadsHere(from)))
        .sort(),
    );
  }

  /** At least the notes that have a link to a file of this name, whether or not there is one. */
  mayLinkTo(key: string): VaultPath[] {
    return this.source.mayLinkTo(key);
  }

  unresolved(path: VaultPath): string[] {
    const missing = this.source.targetsIn(path).filter((target) => !this.resolver.resolve(target, path));
    return [...new Set(missing.map((target) => target.replace(/\.md$/i, "")))];
  }

  private cached(key: string, workOut: () => VaultPath[]): VaultPath[] {
    let paths = this.cache.get(key);
    if (!paths) this.cache.set(key, (paths = workOut()));
    return paths;
  }
}
