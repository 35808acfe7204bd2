import fc from "fast-check";
import { expect, test } from "vitest";
import { differences } from "../../../daemon/node/git/differences.js";
import { listChanges } from "../../../daemon/node/git/history.js";
import { commitsMadeHere, hasNoOtherSource } from "../../../daemon/node/git/made-here.js";
import { REFLOG_SYNC, REFLOG_COMMIT } from "../../../daemon/portable/git/queries/reflog.js";
import { readObjects } from "../../../daemon/node/git/read-objects.js";
import { gitGraph } from "../../../daemon/node/git/sync/git-graph.js";
import { notesWithMarkers } from "../../../daemon/node/git/sync/markers.js";
import { survey } from "../../../daemon/portable/git/sync/survey.js";
import { changesBetween, entriesIn, indexedFiles } from "../../../daemon/node/git/sync/trees.js";
import { TRAILERS } from "../../../daemon/portable/git/trailers.js";
import { folders, joined, name } from "../../support/file-names.js";
import { vaultWith } from "../../support/vault.js";

test("files of any name are committed, and read back from its log, diffs, trees, index and objects", async () => {
  const vault = await vaultWith();
  const repository = await vault.engine.repository.open();
  let round = 0;
  const files = fc.uniqueArray(fc.tuple(folders, name), { minLength: 5, selector: (parts) => parts.join("") });
  const check = async (drawn) => {
    round++;
    const paths = drawn.map((parts) => `${parts.join("")}${round}.md`).sort();
    const textOf = (path) => `${path}\nblob 3\n\n`;
    const before = await repository.head();
    for (const path of paths) vault.write(path, textOf(path));
    await vault.commitEdits();
    const head = await repository.head();

    expect((await listChanges(repository, 1))[0].paths.sort()).toEqual(paths);
    expect((await differences(repository, before, head)).map(({ path }) => path).sort()).toEqual(paths);
    const [changes, tree, index] = await Promise.all([
      changesBetween(repository, before, head),
      entriesIn(repository, head),
      indexedFiles(repository),
    ]);
    const objects = await readObjects(
      repository,
      paths.map((path) => tree.get(path).id),
    );
    for (const path of paths) {
      expect(changes.paths.get(path)).toEqual({ before: undefined, after: tree.get(path) });
      expect(index.get(path)).toEqual({ ...tree.get(path), isSkipped: false });
      expect(objects.get(tree.get(path).id).toString()).toBe(textOf(path));
    }
  };
  await fc.assert(fc.asyncProperty(files, check), { numRuns: 3, endOnFailure: true });
});

test("the reflog tells commits made here from those that arrived, whatever their subjects say", async () => {
  const vault = await vaultWith();
  const repository = await vault.engine.repository.open();
  const subject = joined(["tea", "notewell", "commit: ", "pull", "\t", "undo", " "]);
  const moves = [
    [REFLOG_COMMIT, "remember", "own"],
    [REFLOG_SYNC, "remember", "arrived"],
    ["commit: S", undefined, "own"],
    [REFLOG_COMMIT, "undo", "neither"],
    ["pull: S", undefined, "arrived"],
  ];
  const own = [];
  let hasArrived = false;
  for (const [at, words] of fc.sample(subject, 2 * moves.length).entries()) {
    const [move, action, kind] = moves[at % moves.length];
    vault.write("a.md", String(at));
    vault.git("add", "a.md");
    const message = `On ${words}${action ? `\n\n${TRAILERS.action}: ${action}` : ""}`;
    const commit = vault.git("commit-tree", "-p", "HEAD", "-m", message, vault.git("write-tree"));
    vault.git("update-ref", "-m", move.replace("S", `On ${words}`), "HEAD", commit);
    if (kind === "own") own.unshift(commit);
    hasArrived ||= kind === "arrived";
    expect(await hasNoOtherSource(repository)).toBe(!hasArrived);
  }
  expect(await commitsMadeHere(repository, "a.md")).toEqual(own);
});

test("a survey that git cannot make fails once, with nothing left unhandled", async () => {
  const repository = await (await vaultWith()).engine.repository.open();
  const last = { commit: await repository.head(), suspects: [], twins: [] };
  const search = (commit, since) => notesWithMarkers(repository.git, commit, since);
  await expect(survey(gitGraph(repository), search, "1".repeat(40), last)).rejects.toThrow("git ls-tree failed");
});
