import type { VaultPath } from "../vault/paths.js";
import { LinkResolver, nameKey } from "./resolver.js";

/** Links between files. Edges are worked out when asked for, since any new file can change where a link leads. */
export class LinkGraph {
  readonly resolver = new LinkResolver();
  private readonly targets = new Map<VaultPath, string[]>();
  private readonly sourcesByName = new Map<string, Set<VaultPath>>();
  private readonly knownLinks = new Map<VaultPath, VaultPath[]>();
  private readonly knownBacklinks = new Map<VaultPath, VaultPath[]>();

  /** Any file can be a target; only a note has `targets` of its own. */
  set(path: VaultPath, targets: string[] = []): void {
    this.remove(path);
    this.resolver.add(path);
    if (targets.length > 0) this.targets.set(path, targets);
    for (const target of targets) {
      const key = nameKey(target || path);
      this.sourcesByName.set(key, (this.sourcesByName.get(key) ?? new Set<VaultPath>()).add(path));
    }
  }

  remove(path: VaultPath): void {
    this.resolver.remove(path);
    for (const target of this.targets.get(path) ?? []) {
      const key = nameKey(target || path);
      const sources = this.sourcesByName.get(key);
      if (sources?.delete(path) && sources.size === 0) this.sourcesByName.delete(key);
    }
    this.targets.delete(path);
    if (this.knownLinks.size > 0) this.knownLinks.clear();
    if (this.knownBacklinks.size > 0) this.knownBacklinks.clear();
  }

  links(path: VaultPath): VaultPath[] {
    return remembered(this.knownLinks, path, () => [
      ...new Set((this.targets.get(path) ?? []).flatMap((target) => this.resolver.resolve(target, path) ?? [])),
    ]);
  }

  backlinks(path: VaultPath): VaultPath[] {
    const key = nameKey(path);
    const leadsHere = (source: VaultPath) => (target: string) =>
      nameKey(target || source) === key && this.resolver.resolve(target, source) === path;
    return remembered(this.knownBacklinks, path, () =>
      [...(this.sourcesByName.get(key) ?? [])]
        .filter((source) => this.targets.get(source)!.some(leadsHere(source)))
        .sort(),
    );
  }

  unresolved(path: VaultPath): string[] {
    const missing = (this.targets.get(path) ?? []).filter((target) => !this.resolver.resolve(target, path));
    return [...new Set(missing.map((target) => target.replace(/\.md$/i, "")))];
  }
}

function remembered<T>(known: Map<VaultPath, T>, path: VaultPath, workOut: () => T): T {
  if (!known.has(path)) known.set(path, workOut());
  return known.get(path)!;
}
