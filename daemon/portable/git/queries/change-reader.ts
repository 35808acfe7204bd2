import {
  EXECUTABLE_MODE,
  type FileChange,
  fileChanges,
  isPlainFile,
  type PathChange,
} from "../../../core/merge/tree.js";
import type { BuiltInGraph } from "../repository.js";
import type { Difference } from "../subject.js";
import { type ChangeReader, FOLLOWED_SIMILARITY } from "./past-change.js";
import type { Past } from "./past.js";

/** In git's order, where a renamed file stands at its new name. */
export async function changedFiles(graph: BuiltInGraph, paths: Map<string, PathChange>): Promise<FileChange[]> {
  const files = new Map(
    fileChanges(paths, await graph.likelyRenames(paths)).map((file) => [file.to ?? file.from, file]),
  );
  return [...paths.keys()].flatMap((path) => files.get(path) ?? []);
}

/** Reads a change for an undo. Its own files are fetched if need be, since the user asked for it. */
export function changeReader(past: Past, find: ChangeReader["find"]): ChangeReader {
  const { graph, objects } = past.repository;
  return {
    find,

    async differences(from, to) {
      const { paths } = await graph.changesBetween(from, to);
      // An undo reads all of these anyway, and having them first lets a renamed and edited file be recognised.
      const files = [...paths.values()].flatMap(({ before, after }) => [before, after]);
      const absent = await objects.missing(files.flatMap((file) => (file && isPlainFile(file) ? file.id : [])));
      if (absent.length > 0) await objects.fetchMissing?.([...new Set(absent)]);
      return (await changedFiles(graph, paths)).map(({ from: old, to: next, before, after }): Difference => {
        const status = !old ? "added" : !next ? "deleted" : old === next ? "edited" : "renamed";
        const isFile = [before, after].every((file) => !file || isPlainFile(file));
        return { status, path: (next ?? old)!, oldPath: (old ?? next)!, isFile };
      });
    },

    async filesAt(commit, paths) {
      if (paths.length === 0) return new Map();
      const entries = [...(await graph.entriesIn(commit, ...(paths.length > 100 ? [] : paths)))];
      const wanted = new Set(paths);
      const files = entries.filter(([path]) => wanted.has(path));
      const blobs = await objects.readBlobs(files.map(([, { id }]) => id));
      return new Map(
        files.map(([path, { id, mode }]) => [path, { bytes: blobs.get(id)!, isExecutable: mode === EXECUTABLE_MODE }]),
      );
    },

    async renamesSince(commit) {
      const head = (await past.head()) ?? commit;
      const later = new Set(await graph.commitsBetween(commit, head));
      const steps: Map<string, string>[] = [];
      // With a path, the walk leaves out the side of a merge whose renames were not kept.
      for await (const { hash } of past.walk(head, [""], (rest) => !later.has(rest))) {
        if (!later.has(hash) || (await past.namesChangedBy(hash)).length < 2) continue;
        steps.push(await graph.likelyRenames(await past.changesOf(hash), { minSimilarity: FOLLOWED_SIMILARITY }));
      }
      return (start) => steps.reduceRight((path, renames) => renames.get(path) ?? path, start);
    },
  };
}
