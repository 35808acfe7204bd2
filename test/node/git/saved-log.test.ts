import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import fc from "fast-check";
import { expect, test } from "vitest";
import { VaultFolder } from "../../../daemon/node/disk/vault-folder.js";
import { Repository } from "../../../daemon/node/git/repository.js";
import { savedLog } from "../../../daemon/node/git/saved-log.js";
import { folderWith } from "../../support/vault.js";

function history() {
  const folder = folderWith();
  folder.git("init", "--initial-branch=main");
  let made = 0;
  const commit = () => {
    folder.write(`${++made}.md`, "Tea.\n");
    folder.git("add", ".");
    folder.git("commit", "-m", `Note ${made}`);
    return folder.git("rev-parse", "HEAD");
  };
  const listed = (range) => folder.git("rev-list", "--reverse", range).split("\n").filter(Boolean);
  const open = () => Repository.find(new VaultFolder(folder.root), folder.env);
  /** As a new process, unless it is given a repository. `read` holds the commits that git was asked about. */
  const ask = async (repository = undefined) => {
    const read = [];
    const entries = await savedLog(repository ?? (await open()), folder.git("rev-parse", "HEAD"), {
      name: "all",
      read: async (range) => {
        read.push(...listed(range));
        return listed(range).map((hash) => ({ hash }));
      },
    });
    return { hashes: entries.map(({ hash }) => hash), read };
  };
  return { ...folder, commit, listed, open, ask };
}

test("a later process reads only the commits that are new, even after a replay", async () => {
  const { commit, ask, git } = history();
  const old = [commit(), commit()];
  await ask();
  expect(await ask()).toEqual({ hashes: old, read: [] });

  const next = commit();
  expect(await ask()).toEqual({ hashes: [...old, next], read: [next] });

  git("reset", "--hard", "HEAD~");
  const replayed = [commit(), commit()];
  expect(await ask()).toEqual({ hashes: [...old, ...replayed], read: replayed });
});

test("the answer is git's own after any commits, rewrites, switches and merges", async () => {
  const step = fc.constantFrom("commit", "commit", "amend", "switch", "merge", "prune");
  const check = async (steps) => {
    const { commit, ask, git, listed, open } = history();
    commit();
    git("branch", "other");
    const daemon = await open();
    for (const [at, [name, isAsked]] of steps.entries()) {
      const other = git("branch", "--show-current") === "main" ? "other" : "main";
      if (name === "commit") commit();
      if (name === "amend" || name === "prune") git("commit", "--amend", "--allow-empty", "-m", `Amended ${at}`);
      if (name === "prune") git("-c", "gc.reflogExpire=now", "gc", "--prune=now");
      if (name === "switch") git("checkout", other);
      if (name === "merge") git("merge", "--allow-unrelated-histories", "--no-edit", other);
      if (!isAsked) continue;
      expect((await ask()).hashes).toEqual(listed("HEAD"));
      expect((await ask(daemon)).hashes).toEqual(listed("HEAD"));
    }
  };
  const steps = fc.array(fc.tuple(step, fc.boolean()), { minLength: 12, maxLength: 12 });
  await fc.assert(fc.asyncProperty(steps, check), { numRuns: 6, endOnFailure: true });
});

test("history that changes below the same commit is noticed", async () => {
  const { commit, ask, git, root } = history();
  const all = [commit(), commit(), commit()];
  git("fetch", "--depth=1", pathToFileURL(root).href);
  expect((await ask()).hashes).toEqual(all.slice(2));

  writeFileSync(join(root, ".git", "shallow"), "");
  expect((await ask()).hashes).toEqual(all);

  git("replace", "--graft", all[1]);
  expect((await ask()).hashes).toEqual(all.slice(1));
});

test("a running process drops a rewritten commit from the file at once", async () => {
  const { commit, ask, git, open } = history();
  const [kept, purged] = [commit(), commit()];
  const daemon = await open();
  await ask(daemon);
  git("reset", "--hard", kept);

  await ask(daemon);

  expect(readFileSync(join(daemon.stateFolder, "logs", "all"), "utf8")).not.toContain(purged);
});

test("a damaged file is not believed", async () => {
  const { commit, ask, open } = history();
  const all = [commit(), commit()];
  await ask();
  const folder = join((await open()).stateFolder, "logs");
  const file = join(folder, readdirSync(folder)[0]);
  writeFileSync(file, readFileSync(file, "utf8").replace(all[0], all[1]));

  expect((await ask()).hashes).toEqual(all);
});
