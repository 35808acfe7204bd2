import type { Entry, PathChange } from "../../../core/merge/tree.js";
import type { CommitGraph, Detail, NewCommit, Step, TreeChanges } from "../graph.js";
import type { BuiltInGraph } from "../repository.js";
import { commitsBetween, mergeBase } from "./ancestry.js";
import { commitBytes } from "./commits.js";
import { blobId, EMPTY_TREE, type GitObject, idOf } from "./ids.js";
import { damaged } from "./messages.js";
import { partsOf, pathIn } from "./names.js";
import { findRenames, trueRenames } from "./renames.js";
import type { Store } from "./store.js";
import { FOLDER_MODE } from "./tree-format.js";
import { diffTrees, editTree, entryAt } from "./trees.js";

export function builtInGraph(
  store: Store,
  committerLine: () => Promise<string>,
  readShallow: () => Promise<unknown>,
): BuiltInGraph {
  const readTree = async (id: string) => (await store.read(id, "tree")).bytes;
  const treeOf = async (commit: string | undefined) => (commit ? (await store.readCommit(commit)).tree : EMPTY_TREE);
  const diff = async (from: string | undefined, to: string) =>
    diffTrees(readTree, await treeOf(from), await treeOf(to));

  async function withRenames(sets: Map<string, PathChange>[], detail: Detail): Promise<TreeChanges[]> {
    const pairs = detail === "plain" ? [] : await findRenames(store, sets, { mayFetch: true });
    return sets.map((paths, at) => ({ paths, renames: trueRenames(pairs[at] ?? new Map<string, string>(), paths) }));
  }

  async function stepsOf(commits: string[], detail: Detail): Promise<Step[]> {
    const sets = [];
    for (const commit of commits) {
      const { parents } = await store.readCommit(commit);
      sets.push(parents.length > 1 ? new Map<string, PathChange>() : await diff(parents[0], commit));
    }
    return (await withRenames(sets, detail)).map((changes, at) => ({ commit: commits[at]!, ...changes }));
  }

  async function entriesIn(commit: string, ...paths: string[]): Promise<Map<string, Entry>> {
    const tree = await treeOf(commit);
    const files = new Map<string, Entry>();
    for (const given of paths.length > 0 ? paths : [""]) {
      const entry = await entryAt(readTree, tree, given);
      const path = partsOf(given)
        .filter((part) => part !== "" && part !== ".")
        .reduce(pathIn, "");
      if (entry?.mode === FOLDER_MODE) {
        for (const [name, { after }] of await diffTrees(readTree, EMPTY_TREE, entry.id, path)) files.set(name, after!);
      } else if (entry && !given.endsWith("/")) files.set(path, { mode: entry.mode, id: entry.id, path });
    }
    return files;
  }

  const writeCommits: CommitGraph["writeCommits"] = async (parent, commits: NewCommit[], blobs) => {
    const committer = await committerLine();
    const made = new Map<string, GitObject>();
    let [last, tree] = [parent, await treeOf(parent)];
    for (const { message, author = committer, edits, firstParent } of commits) {
      for (const entry of edits.values()) {
        const bytes = entry && !made.has(entry.id) && blobs.get(entry.id);
        if (!bytes) continue;
        if (blobId(bytes) !== entry.id) throw damaged(entry.id);
        made.set(entry.id, { type: "blob", bytes });
      }
      tree = await editTree(readTree, tree, edits, made);
      if (tree === EMPTY_TREE) made.set(tree, { type: "tree", bytes: new Uint8Array() });
      const parents = [firstParent, last].filter((id) => id !== undefined);
      const commit: GitObject = { type: "commit", bytes: commitBytes(tree, parents, author, committer, message) };
      made.set((last = idOf(commit)), commit);
    }
    if (!last) throw new RangeError("there is no commit to write");
    await store.write(made);
    return last;
  };

  return {
    changesBetween: async (from, to, detail = "plain") => (await withRenames([await diff(from, to)], detail))[0]!,
    stepsOf,
    commitsBetween: (from, to) => readShallow().then(() => commitsBetween(store, from, to)),
    mergeBase: (a, b) => readShallow().then(() => mergeBase(store, a, b)),
    entriesIn,
    readObjects: (ids) => store.readBlobs(ids),
    writeCommits,
    entryAt: async (commit, path) => entryAt(readTree, await treeOf(commit), path),
    likelyRenames: async (paths, options = {}) => (await findRenames(store, [paths], options))[0]!,
  };
}
