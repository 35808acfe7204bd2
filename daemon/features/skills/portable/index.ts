import { LIMITS } from "../../../core/limits.js";
import { type Entry, EXECUTABLE_MODE, isPlainFile } from "../../../core/merge/tree.js";
import { isHidden, isWithin, type VaultPath } from "../../../core/vault/paths.js";
import type { BuiltInHistory } from "../../../portable/git/history/index.js";
import type { BuiltInHost } from "../../../portable/git/host.js";
import { describeCommit } from "../../../portable/git/queries/commit-message.js";
import { untrackedAndIgnored } from "../../../portable/git/queries/ignored.js";
import { editsMadeHere, hasNoOtherSource } from "../../../portable/git/queries/made-here.js";
import { Past, spellingsOf } from "../../../portable/git/queries/past.js";
import type { AddedOrDeletedFile, SkillFiles, SkillFileVersion, SkillsPlatform } from "../platform.js";

type GitSide = Omit<SkillsPlatform, "entriesBelow" | "writePendingUses">;

const isInAny = (name: string, folders: VaultPath[]) =>
  folders.some((folder) => isWithin(name.normalize("NFC"), folder));
const nameIn = (folder: VaultPath, name: string) => name.normalize("NFC").slice(folder.length + 1);

export function builtInSkills(host: BuiltInHost, history: BuiltInHistory): GitSide {
  const { repository, workTree } = host;
  const { graph, objects } = repository;
  const past = Past.of(repository);
  const readerOf = (id: string) => async () => (await objects.readBlobs([id])).get(id)!;
  const listed = (name: string, status: AddedOrDeletedFile["status"], { id }: Entry): AddedOrDeletedFile => ({
    path: name.normalize("NFC"),
    status,
    read: readerOf(id),
  });

  return {
    commitsTouching: (folders) =>
      past.ask({
        name: "skill-commits",
        paths: folders.flatMap(spellingsOf),
        async read({ hash, commit }) {
          const paths = (await past.namesChangedBy(hash)).filter((name) => isInAny(name, folders));
          // An edge holds each skill's oldest version here, but its trailers are about some other change.
          const about = past.isEdge(hash) ? { ...commit, message: commit.message.split("\n")[0]! } : commit;
          return describeCommit(hash, about, paths);
        },
      }),

    additionsAndDeletions: (folders, head) =>
      past.ask(
        {
          name: "skill-files",
          paths: folders.flatMap(spellingsOf),
          async read({ hash, commit }) {
            const files = [...(await past.changesOf(hash))].flatMap(([name, { before, after }]) => {
              if ((before && after) || !isInAny(name, folders)) return [];
              return listed(name, after ? "added" : "deleted", (after ?? before)!);
            });
            return files.length > 0 ? { commit: hash, seconds: commit.author.seconds, files } : undefined;
          },
        },
        head,
      ),

    hasFile: async (commit, path) =>
      (await Promise.all(spellingsOf(path).map((name) => graph.entryAt(commit, name)))).some(Boolean),

    async committedFiles(commit, folder) {
      const files: SkillFiles = new Map();
      for (const [stored, entry] of await graph.entriesIn(commit, ...spellingsOf(`${folder}/`))) {
        const name = nameIn(folder, stored);
        if (!isPlainFile(entry) || isHidden(name)) continue;
        files.set(name, { id: entry.id, isExecutable: entry.mode === EXECUTABLE_MODE, read: readerOf(entry.id) });
      }
      return files;
    },

    async uncommittedFiles(head, folder) {
      const files = new Map<string, SkillFileVersion | undefined>();
      for (const [stored, kind] of await history.uncommitted()) {
        if (!isInAny(stored, [folder])) continue;
        const file = kind === "deleted" ? undefined : await workTree.stat(stored);
        if (!file) files.set(nameIn(folder, stored), undefined);
        else if (file.size <= LIMITS.committedFileBytes) {
          // A phone's files have no modes, so a file keeps the one that it was committed with.
          const isExecutable =
            file.isExecutable ?? (!!head && (await graph.entryAt(head, stored))?.mode === EXECUTABLE_MODE);
          const read = async () => (await workTree.read(stored)) ?? new Uint8Array();
          files.set(nameIn(folder, stored), { isExecutable, read });
        }
      }
      return files;
    },

    async uncommittedDeletions(head, folders) {
      if (folders.length === 0) return [];
      const edits = await history.uncommitted();
      const committed = [...(await graph.entriesIn(head, ...folders.flatMap(spellingsOf)))];
      return committed.flatMap(([name, entry]) =>
        edits.get(name) === "deleted" ? listed(name, "deleted", entry) : [],
      );
    },

    hasNoOtherSource: () => hasNoOtherSource(host),
    editsMadeHere: (places) => editsMadeHere(host, places),
    ignored: (paths) => untrackedAndIgnored(host, history, paths),
  };
}
