import * as z from "zod";
import { OPENING_MARKER } from "../../../core/merge/markers.js";
import { isPlainFile } from "../../../core/merge/tree.js";
import { isNotePath } from "../../../core/vault/paths.js";
import type { BuiltInHistory } from "../../../portable/git/history/index.js";
import type { BuiltInHost } from "../../../portable/git/host.js";
import { RecentArrivals, recordedArrival } from "../../../portable/git/sync/recent-arrivals.js";
import type { CloneFiles } from "./clone.js";

const NOTES_AT_ONCE = 200;

/** The watch for stale saves, on the built-in git. */
export function builtInArrivals({ repository, workTree, state }: BuiltInHost): RecentArrivals {
  const { graph, objects } = repository;
  const file = state.open("sync/arrivals", z.object({ arrivals: z.array(recordedArrival).default([]) }));
  return new RecentArrivals({
    recorded: () => file.read().arrivals,
    record: (arrivals) => file.update((saved) => (saved.arrivals = arrivals)),
    async stat(path) {
      const found = await workTree.stat(path).catch(() => undefined);
      return { stamp: found?.stamp ?? "", size: found?.size, savedAt: found?.modifiedMs };
    },
    read: async (path) => (await workTree.read(path)) ?? new Uint8Array(),
    contentOf: async (_, id) => (await objects.readBlobs([id])).get(id)!,
    async lastChangeOf(path) {
      const head = (await repository.head())!;
      const commits = [(await objects.readCommit(head)).parents[0], head];
      return Promise.all(commits.map(async (commit) => commit && (await graph.entryAt(commit, path))?.id));
    },
  });
}

export function builtInFiles(host: BuiltInHost, history: BuiltInHistory, arrivals: RecentArrivals): CloneFiles {
  const { workTree } = host;
  const { graph, objects } = host.repository;
  /** A fetch brings every note and every small file, so a file that is still absent is a large one. */
  const isLarge = async ({ path, id }: { path: string; id: string }) =>
    !isNotePath(path) && (await objects.missing([id])).length > 0;
  const spelled = async <T>(path: string, ask: (name: string) => Promise<T | undefined>) =>
    (await ask(path)) ?? (path === path.normalize("NFD") ? undefined : ask(path.normalize("NFD")));

  return {
    async checkOut(tip, { to, isCautious, allowHidden }) {
      const arrived = await history.checkOut(tip, { to, isCautious, allowHidden, ...(!host.isShared && { isLarge }) });
      if (!arrived) return undefined;
      const { paths } = await graph.changesBetween(tip.head, to);
      await arrivals.add(
        arrived.map((path) => ({ path, base: paths.get(path)?.before, after: paths.get(path)?.after })),
      );
      return arrived;
    },
    withheld: () => history.withheld(),
    savedAt: async (path) => (await workTree.stat(path).catch(() => undefined))?.modifiedMs,
    exists: async (path) => (await spelled(path, (name) => workTree.stat(name))) !== undefined,
    read: (path) => spelled(path, (name) => workTree.read(name)),
    async notesWithMarkers(commit, since) {
      const isKnown = since !== undefined && (await objects.missing([since])).length === 0;
      const notes = [...(await graph.changesBetween(isKnown ? since : undefined, commit)).paths].flatMap(
        ([path, { after }]) => (after && isPlainFile(after) && isNotePath(path) ? { path, id: after.id } : []),
      );
      const absent = new Set(await objects.missing(notes.map(({ id }) => id)));
      const marked = [];
      for (let at = 0; at < notes.length; at += NOTES_AT_ONCE) {
        const batch = notes.slice(at, at + NOTES_AT_ONCE).filter(({ id }) => !absent.has(id));
        const blobs = await objects.readBlobs(batch.map(({ id }) => id));
        marked.push(...batch.filter(({ id }) => new TextDecoder().decode(blobs.get(id)).includes(OPENING_MARKER)));
      }
      return marked.map(({ path }) => path);
    },
  };
}
