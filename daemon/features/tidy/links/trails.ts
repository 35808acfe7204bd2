import { dateIn } from "../../../core/notes/dates.js";
import { fileNameOf, noteNameOf, type VaultPath } from "../../../core/vault/paths.js";
import type { Move } from "../platform.js";

/** One file, followed through all its moves. */
export interface Trail {
  /** Where it was last seen. */
  path: VaultPath;
  /** The paths that it has left, oldest first. */
  earlier: VaultPath[];
  last: Move;
  /** False if it was empty or deleted on the way, so that the file which is there now may be another. */
  isSure: boolean;
}

/** A path that a file has left. */
export interface Departure {
  move: Move;
  trail: Trail;
}

/** Two daily notes from one template look like a rename to git. */
export function areOtherDays(first: VaultPath, second: VaultPath): boolean {
  const [one, other] = [first, second].map((path) => dateIn(noteNameOf(path)));
  return one !== undefined && other !== undefined && one !== other;
}

/** Gives every departure, newest first. `commits` holds each commit's moves, oldest first. */
export function followMoves(commits: Move[][]): Departure[] {
  const trails = new Map<VaultPath, Trail>();
  const departures: Departure[] = [];
  for (const move of commits.flatMap(withoutChanceRenames)) {
    const { from, to, isEmpty } = move;
    const trail = trails.get(from) ?? { path: from, earlier: [], last: move, isSure: true };
    trail.last = move;
    trail.isSure &&= to !== undefined && !isEmpty;
    // A deleted file keeps its place, since it may be put back.
    if (to !== undefined) {
      trails.delete(from);
      trail.earlier.push(from);
      trail.path = to;
    }
    trails.set(trail.path, trail);
    departures.push({ move, trail });
  }
  return departures.reverse();
}

/** Git pairs files of equal content in any order, so among those only a file that kept its name is believed. */
function withoutChanceRenames(moves: Move[]): Move[] {
  const copies = new Map<string, number>();
  for (const { blob } of moves) copies.set(blob, (copies.get(blob) ?? 0) + 1);
  const arrivals = new Map(moves.flatMap(({ blob, to }) => (to ? [[`${blob} ${fileNameOf(to)}`, to] as const] : [])));
  return moves.map(({ to, ...deletion }) => {
    const { blob, from } = deletion;
    const keptName = to !== undefined && fileNameOf(to) === fileNameOf(from);
    const believed = copies.get(blob) === 1 || keptName ? to : arrivals.get(`${blob} ${fileNameOf(from)}`);
    return believed === undefined || areOtherDays(from, believed) ? deletion : { ...deletion, to: believed };
  });
}
