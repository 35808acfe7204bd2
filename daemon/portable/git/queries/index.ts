import { NotewellError } from "../../../core/errors.js";
import { defineMessages } from "../../../core/i18n.js";
import { isPlainFile } from "../../../core/merge/tree.js";
import type { Commit, History } from "../../../kernel/ports/history.js";
import type { BuiltInHost } from "../host.js";
import { TRAILERS } from "../trailers.js";
import { changeReader } from "./change-reader.js";
import { hasTrailerLine } from "./commit-message.js";
import { pastChange } from "./past-change.js";
import { Past, spellingsOf, type Visit } from "./past.js";

const messages = defineMessages("gitQueries", {
  atTheEdge: [
    "Change {id} is the oldest that this device has, so what came before it is unknown here. Undo it on a computer that has the whole history.",
    "更改 {id} 是这台设备上最早的更改，这里不知道它之前的内容。请在拥有完整历史的电脑上撤销。",
  ],
});

/** A change that is looked for is nearly always a recent one. */
const RECENT_COMMITS = 50;
const UNDONE = new RegExp(`^${TRAILERS.undoes}: ([a-z0-9]+)$`, "gm");

export type HistoryQueries = Pick<
  History,
  "tracks" | "head" | "log" | "find" | "activeUndo" | "readChange" | "noteWhenCopied"
>;

/** The commits that changed a file or a folder, newest first. It follows a file's renames. */
async function* following(past: Past, head: string, start: string): AsyncGenerator<Visit> {
  let names = spellingsOf(start);
  for await (const visit of past.walk(head)) {
    const changed = await past.namesChangedBy(visit.hash);
    if (!changed.some((path) => names.some((name) => path === name || path.startsWith(`${name}/`)))) continue;
    yield visit;
    if (changed.length === 1) continue;
    const changes = await past.changesOf(visit.hash);
    // Only this file competes for the deleted ones.
    for (const [path, { after }] of changes) if (after && !names.includes(path)) changes.delete(path);
    const [renamed] = await past.repository.graph.likelyRenames(changes);
    if (renamed) names = [renamed[0]];
  }
}

export function historyQueries({ repository }: Pick<BuiltInHost, "repository">): HistoryQueries {
  const { graph, objects } = repository;
  const past = Past.of(repository);
  const everything = () => past.ask({ name: "all", read: (visit) => visit });

  async function log(limit: number, path?: string): Promise<Commit[]> {
    const head = await past.head();
    const found: Commit[] = [];
    if (!head || limit <= 0) return found;
    for await (const visit of path === undefined ? past.walk(head, [""]) : following(past, head, path)) {
      if (found.push(await past.describe(visit)) >= limit) break;
    }
    return found;
  }

  async function newestWithId(head: string, id: string): Promise<Visit | undefined> {
    const hasId = ({ commit }: Visit) => hasTrailerLine(commit, TRAILERS.id, id);
    let count = 0;
    for await (const visit of past.walk(head)) {
      if (hasId(visit)) return visit;
      if (++count === RECENT_COMMITS) return (await everything()).findLast(hasId);
    }
    return undefined;
  }

  /** Finds a change by the hash of a commit on this branch, or by its id trailer, which survives a replay. */
  async function find(id: string): Promise<Commit | undefined> {
    const head = await past.head();
    if (!head || !/^[a-z0-9]+$/.test(id)) return undefined;
    const byHash = /^[0-9a-f]{7,40}$/.test(id) ? (await everything()).filter(({ hash }) => hash.startsWith(id)) : [];
    const visit = byHash.length === 1 ? byHash[0] : await newestWithId(head, id);
    return visit && past.describe(visit);
  }

  /** The whole message counts, because the user may have squashed several undos. */
  async function activeUndo(id: string, seen: string[] = []): Promise<Commit | undefined> {
    const undos = await past.ask({
      name: "undos",
      read: (visit) => {
        const undone = [...visit.commit.message.matchAll(UNDONE)].map(([, each]) => each!);
        return undone.length > 0 ? { visit, undone } : undefined;
      },
    });
    const newest = seen.includes(id) ? undefined : undos.findLast(({ undone }) => undone.includes(id));
    const undo = newest && (await past.describe(newest.visit));
    return undo && !(await activeUndo(undo.id, [...seen, id])) ? undo : undefined;
  }

  async function entryAt(commit: string, path: string) {
    for (const name of spellingsOf(path)) {
      const entry = await graph.entryAt(commit, name);
      if (entry) return entry;
    }
    return undefined;
  }

  return {
    head: () => repository.head(),
    log,
    find,
    activeUndo: (id) => activeUndo(id),

    async tracks(path) {
      const head = await repository.head();
      return head !== undefined && (await entryAt(head, path)) !== undefined;
    },

    async readChange(commit) {
      await past.head();
      const { id, hash, parent, action } = commit;
      const isCutOff = !parent && past.isEdge(hash) && action !== "adopt" && action !== "setup";
      if (isCutOff) throw new NotewellError("conflict", messages.atTheEdge({ id }));
      return pastChange(commit, changeReader(past, find));
    },

    async noteWhenCopied(copy, note) {
      const [first] = await past.ask({ name: "touching", paths: spellingsOf(copy), read: ({ hash }) => hash });
      // At an edge the copy may be far older than the commit, and the note may have changed in between.
      const entry = first && !past.isEdge(first) ? await entryAt(first, note) : undefined;
      if (!entry || !isPlainFile(entry)) return undefined;
      return objects.readBlobs([entry.id]).then(
        (blobs) => blobs.get(entry.id),
        () => undefined,
      );
    },
  };
}
