import * as z from "zod";
import type { Indexer } from "../../../kernel/indexing/indexer.js";
import type { NoteDates } from "../../../kernel/ports/note-dates.js";
import type { BuiltInHost } from "../host.js";
import { bytesOf, textOf } from "../objects/ids.js";
import { NoteAges } from "./ages/note-ages.js";
import { AGES_FORMAT } from "./ages/saved-ages.js";
import type { AgeSource } from "./ages/source.js";
import { datedCommits, versionLines } from "./dated-commits.js";
import { Past, spellingsOf } from "./past.js";

/** It is kept with the repository, because it remembers file times that deleting the cache would otherwise lose. */
const FILE = `notewell/vault/built-in-ages-${AGES_FORMAT}.json`;

const savedAges = z.object({
  head: z.string().optional(),
  basis: z.string().exactOptional(),
  histories: z.array(z.string()),
  ages: z.custom<number[]>(Array.isArray).transform((numbers) => Float64Array.from(numbers)),
});

interface Edits {
  uncommitted(): Promise<Map<string, "added" | "changed" | "deleted">>;
}

function ageSource(host: BuiltInHost, history: Edits): AgeSource {
  const { repository, workTree } = host;
  const { storage, refs, graph, objects } = repository;
  const past = Past.of(repository);
  let known: { moveCount: number; head: string | undefined } | undefined;
  return {
    async head() {
      // Storage is slow on a phone, where nothing else moves the branch.
      const { moveCount } = refs;
      if (host.isShared || known?.moveCount !== moveCount) known = { moveCount, head: await past.head() };
      return known.head;
    },
    parentOverrides: () => [past.edgeList],
    commitsSince: async (from, head) =>
      from && (await objects.missing([from])).length > 0 ? undefined : graph.commitsBetween(from, head),
    readCommits: (ids, isShallow) => datedCommits(host, ids, isShallow),
    readVersions: (versions) => versionLines(repository, versions),

    async uncommitted() {
      const edits = [...(await history.uncommitted())].filter(([, kind]) => kind !== "added");
      const pathsOf = (some: typeof edits) => some.map(([name]) => name.normalize("NFC"));
      return { changed: new Set(pathsOf(edits)), deleted: pathsOf(edits.filter(([, kind]) => kind === "deleted")) };
    },

    async modifiedMs(path) {
      const files = await Promise.all(spellingsOf(path).map((name) => workTree.stat(name).catch(() => undefined)));
      return files.find(Boolean)?.modifiedMs;
    },

    load: () =>
      storage
        .read(FILE)
        .then((bytes) => savedAges.parse(JSON.parse(textOf(bytes))))
        .catch(() => undefined),
    save: (saved) =>
      storage.write(FILE, bytesOf(JSON.stringify({ ...saved, ages: [...saved.ages] }))).catch(() => undefined),
  };
}

/** Dates notes by the built-in git's history, and fetches nothing. */
export function builtInDates(host: BuiltInHost, indexer: Indexer, history: Edits): NoteDates {
  return new NoteAges(() => ageSource(host, history), indexer);
}
