import { LIMITS } from "../../../core/limits.js";
import { isPlainFile, type PathChange, PLAIN_MODE, SUBMODULE_MODE } from "../../../core/merge/tree.js";
import type { BuiltInHistory } from "../../../portable/git/history/index.js";
import type { BuiltInHost } from "../../../portable/git/host.js";
import { blobId, EMPTY_BLOB } from "../../../portable/git/objects/ids.js";
import { authorDate, hasTrailerLine } from "../../../portable/git/queries/commit-message.js";
import { Past } from "../../../portable/git/queries/past.js";
import { TRAILERS } from "../../../portable/git/trailers.js";
import { type Move, MOVED_SIMILARITY, type TidyPlatform } from "../platform.js";

/** The new files that are compared with deleted ones are all in memory at once. */
const MAX_COMPARED_BYTES = 20_000_000;

export function builtInTidy({ repository, workTree }: BuiltInHost, history: BuiltInHistory): TidyPlatform {
  const { graph, objects } = repository;
  const past = Past.of(repository);

  async function movesIn(changes: Map<string, PathChange>, unstored = new Map<string, Uint8Array>()): Promise<Move[]> {
    const renames = await graph.likelyRenames(changes, { minSimilarity: MOVED_SIMILARITY, unstored });
    const sources = new Map([...renames].map(([from, to]) => [to, from]));
    return [...changes].flatMap(([path, { after }]) => {
      const from = after ? sources.get(path) : renames.has(path) ? undefined : path;
      const before = from === undefined ? undefined : changes.get(from)!.before;
      if (!before || before.mode === SUBMODULE_MODE) return [];
      return {
        from: from!.normalize("NFC"),
        blob: before.id,
        ...(after && { to: path.normalize("NFC") }),
        ...(before.id === EMPTY_BLOB && { isEmpty: true }),
      };
    });
  }

  return {
    committedMoves: () =>
      past.ask({
        name: "moves",
        paths: [""],
        async read({ hash, commit }) {
          const moves = commit.parents.length === 1 ? await movesIn(await past.changesOf(hash)) : [];
          return moves.length > 0 ? moves.map((move) => ({ ...move, date: authorDate(commit) })) : undefined;
        },
      }),

    async uncommittedMoves() {
      const [head, edits] = await Promise.all([repository.head(), history.uncommitted()]);
      if (!head || ![...edits.values()].includes("deleted")) return [];
      const committed = await graph.entriesIn(head);
      const [changes, unstored] = [new Map<string, PathChange>(), new Map<string, Uint8Array>()];
      let held = 0;
      for (const [name, kind] of [...edits].sort(([a], [b]) => (a < b ? -1 : 1))) {
        const before = committed.get(name);
        if (kind === "deleted" && before && isPlainFile(before)) changes.set(name, { before, after: undefined });
        const bytes = kind === "added" && (await workTree.read(name).catch(() => undefined));
        if (!bytes) continue;
        const id = blobId(bytes);
        changes.set(name, { before: undefined, after: { mode: PLAIN_MODE, id } });
        if (bytes.length <= LIMITS.noteBytes && (held += bytes.length) <= MAX_COMPARED_BYTES) unstored.set(id, bytes);
      }
      return movesIn(changes, unstored);
    },

    contentBefore: async ({ blob }) =>
      (await objects.missing([blob])).length > 0 ? undefined : (await objects.readBlobs([blob])).get(blob),

    commitsOf: (actions) =>
      past.commitsWhere(`actions ${actions.join()}`, (commit) =>
        actions.some((action) => hasTrailerLine(commit, TRAILERS.action, action)),
      ),
  };
}
