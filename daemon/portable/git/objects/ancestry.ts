import type { CommitObject, ObjectStore } from "../repository.js";

// Commit times are never trusted to end a walk early, because a device's clock may be wrong.

type Commits = Pick<ObjectStore, "readCommit">;
const MAX_SHORTCUT = 100;

/** The commits that can be reached from the tips without passing through one in `known`. */
export async function ancestorsOf(store: Commits, tips: string[], known?: { has(id: string): boolean }) {
  const found = new Map<string, CommitObject>();
  for (const waiting = [...tips]; waiting.length > 0;) {
    const id = waiting.pop()!;
    if (found.has(id) || known?.has(id)) continue;
    const commit = await store.readCommit(id);
    found.set(id, commit);
    waiting.push(...commit.parents);
  }
  return found;
}

/** The commits after `from`, if a short line with no merges leads from it to `to`. This usual case needs no full walk. */
async function shortLine(store: Commits, from: string, to: string): Promise<string[] | undefined> {
  const line = [];
  for (let id = to; id !== from;) {
    const { parents } = await store.readCommit(id);
    if (parents.length !== 1 || line.push(id) > MAX_SHORTCUT) return undefined;
    id = parents[0]!;
  }
  return line.reverse();
}

/** As `git rev-list --reverse --topo-order`. */
export function parentsFirst(commits: Map<string, CommitObject>, tip: string): string[] {
  const children = new Map<string, number>();
  for (const { parents } of commits.values()) for (const id of parents) children.set(id, (children.get(id) ?? 0) + 1);
  const order = [];
  for (const ready = commits.has(tip) ? [tip] : []; ready.length > 0;) {
    const id = ready.pop()!;
    order.push(id);
    for (const parent of commits.get(id)!.parents) {
      children.set(parent, children.get(parent)! - 1);
      if (children.get(parent) === 0 && commits.has(parent)) ready.push(parent);
    }
  }
  return order.reverse();
}

export async function commitsBetween(store: Commits, from: string | undefined, to: string): Promise<string[]> {
  const line = from && (await shortLine(store, from, to));
  if (line) return line;
  return parentsFirst(await ancestorsOf(store, [to], await ancestorsOf(store, from ? [from] : [])), to);
}

/** Of several equally good bases it returns the newest, as git does. */
export async function mergeBase(store: Commits, a: string, b: string): Promise<string | undefined> {
  if (await shortLine(store, a, b)) return a;
  if (await shortLine(store, b, a)) return b;
  const ofA = await ancestorsOf(store, [a]);
  if (ofA.has(b)) return b;
  const onlyOfB = await ancestorsOf(store, [b], ofA);
  const met = new Set([...onlyOfB.values()].flatMap(({ parents }) => parents.filter((id) => ofA.has(id))));
  if (met.size <= 1) return [...met][0];
  const older = await ancestorsOf(
    store,
    [...met].flatMap((id) => ofA.get(id)!.parents),
  );
  return [...met]
    .filter((id) => !older.has(id))
    .sort((x, y) => ofA.get(y)!.committedSeconds - ofA.get(x)!.committedSeconds)[0];
}
