import type { Catalog } from "../../../core/index/catalog.js";
import { type LinkResolver, nameKey, resolverFor } from "../../../core/links/resolver.js";
import type { VaultPath } from "../../../core/vault/paths.js";
import type { TidyDeps } from "../deps.js";
import { inBatches } from "../in-batches.js";
import type { Move } from "../platform.js";
import { type SuccessorDeps, successorOf } from "./successor.js";
import { type Departure, followMoves, type Trail } from "./trails.js";

/** A link that led to a file until that file, or the link's own note, was moved. */
export interface BrokenLink {
  note: VaultPath;
  target: string;
  /** Where it should lead. */
  to: VaultPath;
  /** What broke it: the file that moved, with the path that it left and the one that it has now. */
  cause: { from: VaultPath; to: VaultPath; date: string | undefined; how: "renamed" | "text-moved" };
  /** Whether git followed the file all the way. */
  isSure: boolean;
}

/** Each deleted note costs a search, so only the latest are looked for. */
const MAX_DELETED = 200;

export type BrokenLinkDeps = SuccessorDeps & Pick<TidyDeps, "stopping">;

/** A link to a note that never existed is not among them, and nor is one to a note that was simply deleted. */
export async function brokenLinks(deps: BrokenLinkDeps, moves: Move[][]): Promise<BrokenLink[]> {
  const byName = new Map<string, Departure[]>();
  const trails = new Map<VaultPath, Trail>();
  for (const departure of followMoves(moves)) {
    const key = nameKey(departure.move.from);
    if (!byName.get(key)?.push(departure)) byName.set(key, [departure]);
    if (!trails.has(departure.trail.path)) trails.set(departure.trail.path, departure.trail);
  }
  const linking = await inBatches(deps, [...byName.keys()], (catalog, key) => catalog.graph.mayLinkTo(key));
  const suspects = await inBatches(deps, [...new Set([...linking, ...trails.keys()])].sort(), (catalog, note) =>
    suspectsIn(catalog, note, byName, trails.get(note)),
  );

  const successors = new Map<Trail, VaultPath | undefined>();
  const broken: BrokenLink[] = [];
  const newestFirst = suspects.sort((a, b) => (b.move.date ?? "~").localeCompare(a.move.date ?? "~"));
  for (const { note, target, move, trail, to: known, isThere } of newestFirst) {
    if (!isThere && !successors.has(trail) && successors.size < MAX_DELETED) {
      successors.set(trail, await successorOf(deps, trail.last));
    }
    const now = isThere ? trail.path : successors.get(trail);
    if (now === undefined) continue;
    const cause = { from: move.from, to: now, date: move.date, how: isThere ? "renamed" : "text-moved" } as const;
    broken.push({ note, target, to: known ?? now, cause, isSure: isThere && trail.isSure });
  }
  return broken;
}

/** `to` is set if the file is where it always was, and it is the linking note that moved. */
type Suspect = Pick<BrokenLink, "note" | "target"> & Departure & { to?: VaultPath; isThere: boolean };

function suspectsIn(catalog: Catalog, note: VaultPath, byName: Map<string, Departure[]>, own?: Trail): Suspect[] {
  const { resolver } = catalog.graph;
  const targets = catalog.note(note)?.head().links ?? [];
  const origins = [note, ...(own?.earlier.toReversed() ?? [])];
  return targets.flatMap((target): Suspect | [] => {
    if (resolver.resolve(target, note)) return [];
    const originIn = (files: LinkResolver) => origins.find((origin) => files.resolve(target, origin));
    const from = originIn(resolver);
    if (own && from) {
      const to = resolver.resolve(target, from)!;
      return { note, target, to, move: { ...own.last, from }, trail: own, isThere: true };
    }
    const departure = byName.get(nameKey(target))?.find(({ move }) => originIn(resolverFor([move.from])));
    return departure ? { note, target, ...departure, isThere: catalog.files.has(departure.trail.path) } : [];
  });
}
