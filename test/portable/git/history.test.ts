import { chmodSync, symlinkSync, truncateSync, utimesSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { english } from "../../../daemon/core/i18n.js";
import { Layout } from "../../../daemon/core/vault/layout.js";
import { PathRules } from "../../../daemon/portable/git/history/path-rules.js";
import { historyContract } from "../../kernel/ports/history.contract.js";
import { commit, edit, SCENARIOS, textOf } from "../../kernel/ports/scenarios.js";
import { historyWith, openHistory } from "../../support/built-in-history.js";
import { folderWith, vaultWith } from "../../support/vault.js";

const TEA = { "tea.md": "Green.\n" };
const PHONE = { isShared: false };
const LONG_AGO = new Date(2020, 0, 1);
const onUnix = test.skipIf(process.platform === "win32");

describe.each([true, false])("the built-in git's history, shared: %s", (isShared) =>
  historyContract(async (files) => {
    const vault = await historyWith(files, { isShared });
    return {
      ...vault,
      ports: vault,
      reopen: () => openHistory(vault.folder, { isShared }),
      async crashAfter(step, scenario) {
        const ports = await openHistory(vault.folder, { isShared, dieAfter: step });
        return (await Promise.race([ports.died, SCENARIOS[scenario](ports)])) === "died";
      },
    };
  }),
);

describe("finding the user's edits", () => {
  test("after a restart only a changed note is read, and a lost record costs nothing but reading", async () => {
    const notes = Object.fromEntries(Array.from({ length: 40 }, (_, at) => [`notes/${at}.md`, `Note ${at}.\n`]));
    const folder = folderWith(notes);
    for (const path of Object.keys(notes)) utimesSync(folder.file(path), LONG_AGO, LONG_AGO);
    expect(await (await openHistory(folder)).commitEdits()).toBe("Adopt the vault: 40 files");
    folder.write("notes/7.md", "Seven.\n");
    folder.rename("notes/8.md", "notes/eight.md");
    folder.remove("notes/9.md");

    const { history, commitEdits, reads } = await openHistory(folder);
    expect(Object.fromEntries(await history.uncommitted())).toEqual({
      "notes/7.md": "changed",
      "notes/8.md": "deleted",
      "notes/9.md": "deleted",
      "notes/eight.md": "added",
    });
    expect(await commitEdits()).toBe("Edit 7; rename 8 to eight; delete 9");
    expect(new Set(reads.filter((name) => name.endsWith(".md")))).toEqual(new Set(["notes/7.md", "notes/eight.md"]));
    folder.write(".git/notewell/vault/stats.json", "[[");
    expect(await (await openHistory(folder)).commitEdits()).toBeUndefined();
    expect([folder.git("status", "--porcelain"), folder.git("fsck", "--strict")]).toEqual(["", ""]);
  });

  test("a second save that keeps the stamp of the first is still committed", async () => {
    const modifiedMs = Date.now();
    const coarse = (tree) => ({
      ...tree,
      async scan() {
        const { files, unknown } = await tree.scan();
        for (const file of files.values()) {
          Object.assign(file, { stamp: "same", modifiedMs: Math.max(modifiedMs, Date.now()) });
        }
        return { files, unknown };
      },
    });
    const { write, commitEdits } = await historyWith(TEA, { wrap: coarse });
    write("tea.md", "Black.\n");
    expect(await commitEdits()).toBe("Edit tea");
  });

  onUnix("a file that is offloaded, unlisted or behind a link is not taken for deleted", async () => {
    const hidden = new Set();
    const forgetful = (tree) => ({
      ...tree,
      async scan() {
        const found = await tree.scan();
        for (const path of hidden) found.files.delete(path);
        return found;
      },
    });
    const vault = await historyWith({ ...TEA, "a/b.md": "B.\n", "c.md": "C.\n" }, { ...PHONE, wrap: forgetful });
    vault.rename("tea.md", ".tea.md.icloud");
    vault.rename("a", "../a");
    symlinkSync(vault.file("../a"), vault.file("a"));
    hidden.add("c.md");

    expect(await vault.commitEdits()).toBeUndefined();
    expect(Object.keys(await vault.leftOut())).toEqual(expect.arrayContaining(["tea.md", "a"]));
  });

  test("state, untracked hidden files, transcripts, secrets and large files stay out", async () => {
    const folder = folderWith({
      ...TEA,
      ".notewell/config.yaml": "folder: Notewell\n",
      ".notewell/devices/d1/seen.json": "{}",
      ".notewell/local/key": "k",
      ".notewell/cache/x": "x",
      ".obsidian/app.json": "{}",
      "sub/.gitignore": "*.tmp\n",
      "sub/a.tmp": "",
      "Notewell/Inbox/chat.jsonl": "{}",
      "Notewell/Inbox/key.md": `ghp_${"a1B2c3".repeat(6)}\n`,
      "film.mov": "",
    });
    truncateSync(folder.file("film.mov"), 30_000_000);
    const { commitEdits, inHistory, leftOut } = await openHistory(folder, PHONE);
    await commitEdits();

    expect(await inHistory()).toEqual([
      ".notewell/config.yaml",
      ".notewell/devices/d1/seen.json",
      "sub/.gitignore",
      "tea.md",
    ]);
    expect(await leftOut()).toEqual({
      ".obsidian/": expect.stringContaining("hidden"),
      "Notewell/Inbox/chat.jsonl": expect.stringContaining("transcript"),
      "Notewell/Inbox/key.md": expect.stringContaining("secret"),
      "film.mov": "over 20 MB",
    });
  });

  test("Obsidian's folder is committed where it is tracked, but never the plugin's own files", async () => {
    const vault = await historyWith({ ...TEA, ".obsidian/app.json": "{}", ".obsidian/plugins/a/main.js": "a" });
    vault.git("add", ".obsidian");
    vault.git("commit", "-m", "Track settings");
    for (const path of [
      "hotkeys.json",
      "plugins/b/main.js",
      "plugins/b/data.json",
      "plugins/notewell/x",
      "themes/t.css",
    ]) {
      vault.write(`.obsidian/${path}`, "new");
    }
    await vault.commitEdits();
    expect(vault.git("show", "--name-only", "--format=")).toBe(".obsidian/hotkeys.json\n.obsidian/plugins/b/main.js");
  });

  test("emptied and deleted rules are put back before they can publish anything", async () => {
    const vault = await historyWith({
      ".gitignore": "diary/\n",
      "diary/a.md": "Mine.\n",
      "b/.gitignore": "x.md\n",
      "b/x.md": "X.\n",
    });
    vault.write(".gitignore", "");
    vault.remove("b/.gitignore");
    expect(await vault.commitEdits()).toBeUndefined();
    expect([vault.read(".gitignore"), vault.read("b/.gitignore")]).toEqual(["diary/\n", "x.md\n"]);
  });

  onUnix("a script's mode and converted line ends leave git's status clean", async () => {
    const vault = await historyWith({
      ".gitattributes": "*.txt text=auto\n",
      "run.sh": "true\n",
      "a.txt": "A\r\n",
      "b.md": "B\r\n",
    });
    vault.git("config", "core.filemode", "true");
    chmodSync(vault.file("run.sh"), 0o755);
    await vault.commitEdits();
    expect(vault.git("status", "--porcelain")).toBe("");
    expect([vault.git("cat-file", "-s", "HEAD:a.txt"), vault.git("cat-file", "-s", "HEAD:b.md")]).toEqual(["2", "3"]);
  });
});

describe("what the user keeps out of git", () => {
  test("the ignore rules agree with git's", async () => {
    const rules = {
      ".gitignore":
        "/top.md\nbuild/\n*.log\n!keep.log\na/**/z\n**/deep\nall/**\n\\#x\n[a-c]?.txt\n[!0-9]n\n日记/\ntrail  \nq[\n(x)+\nopen/\n",
      "sub/.gitignore": "!*.log\n/only\n!open/\nx*y/z\n",
    };
    const paths =
      `top.md sub/top.md build/a sub/build/a build2 a.log keep.log sub/a.log a/z a/b/c/z b/a/z deep/x sub/deep all/a/b
      all2/a #x b1.txt d1.txt an 1n 日记/一.md trail q[ (x)+ sub/only sub/b/only open/a sub/open/a sub/xay/z sub/x/y/z`.split(
        /\s+/,
      );
    const folder = folderWith(rules);
    folder.git("init");
    const outer = { excludes: "", attributes: "", ignoresCase: false, convertsLineEnds: false };
    const ours = new PathRules(async (path) => rules[path], outer);
    const ignored = [];
    for (const path of paths) if (await ours.ignoreRule(path)) ignored.push(path);
    expect(ignored).toEqual(folder.git("check-ignore", ...paths).split("\n"));
  });

  test("a tracked note that is ignored later is frozen, unless the user added it despite the rule", async () => {
    const vault = await historyWith(TEA, { globalExcludes: async () => "*.bak\n" });
    vault.write(".gitignore", "*.md\n");
    await vault.commitEdits();
    vault.write("forced.md", "One.\n");
    vault.git("add", "-f", "forced.md");
    vault.git("commit", "-m", "Add by hand");
    for (const path of ["tea.md", "forced.md", "old.bak"]) vault.write(path, "Two.\n");

    expect(await vault.commitEdits()).toBe("Edit forced");
    expect(await vault.leftOut()).toEqual({ "tea.md": expect.stringContaining("ignores it now") });
  });

  test("an ignored folder that is renamed stays out, also for the daemon", async () => {
    const diary = { "diary/a.md": "I told nobody.\n", "diary/b.md": "Nor this.\n", "diary/photo.png": "png" };
    const folder = await vaultWith({ ...TEA, ...diary, ".gitignore": "diary/\n" });
    const { commitEdits, history, leftOut } = await openHistory(folder);
    await commitEdits();
    folder.rename("diary", "journal");
    folder.write("journal/c.md", "And more.\n");

    const exposure = history.exposure(new Layout("Notewell"));
    expect([...(await exposure.keptFromRemote(["journal/a.md", "tea.md"]))]).toEqual(["journal/a.md"]);
    expect(await commitEdits()).toBeUndefined();
    expect((await leftOut())["journal/"]).toContain("as diary");
    await folder.open().commitEdits();
    expect(folder.tracked().join()).not.toContain("journal");
  });

  test("a note that moves into an ignored folder is not deleted elsewhere, and one with an old backup is", async () => {
    const vault = await historyWith({ ...TEA, "old.md": "Old.\n", ".gitignore": "mine/\n", "mine/old.md": "Old.\n" });
    vault.rename("tea.md", "mine/green.md");
    vault.remove("old.md");
    expect(await vault.commitEdits()).toBe("Delete old");
    expect(await vault.commitEdits()).toBeUndefined();
    expect((await vault.leftOut())["tea.md"]).toContain("mine/green.md");
  });

  test("nothing is committed under a filter, or from a folder that has left one", async () => {
    const files = {
      ...TEA,
      ".gitattributes": "secret/** filter=git-crypt\n*.psd filter=lfs\n",
      "secret/a.md": "Plain words.\n",
      "b.psd": "b",
    };
    const vault = await historyWith(files);
    await expect(commit(vault, "g1", [edit("secret/new.md", undefined, "More.\n")])).rejects.toThrow("git-crypt");
    vault.rename("secret", "open");
    await vault.commitEdits();
    expect(await vault.inHistory()).toEqual([".gitattributes", "tea.md"]);
  });

  test("with only its own files in scope, a note is committed just before a change edits it", async () => {
    const vault = await historyWith(
      { ...TEA, "other.md": "Other.\n", "Notewell/a.md": "A.\n" },
      { ...PHONE, scope: "own-files" },
    );
    expect(await vault.inHistory()).toEqual(["Notewell/a.md"]);
    await commit(vault, "g1", [edit("tea.md", "Green.\n", "Black.\n")]);
    vault.write("tea.md", "Oolong.\n");

    expect(await vault.commitEdits()).toBeUndefined();
    const { edits } = await vault.history.readChange(await vault.history.find("g1"));
    expect(edits.map(({ before, after }) => [textOf(before), textOf(after)])).toEqual([["Green.\n", "Black.\n"]]);
  });
});

describe("a repository that is shared with the git program", () => {
  test.each([
    ["staged changes", ({ write, git }) => (write("new.md", "New.\n"), git("add", "new.md"))],
    ["detached HEAD", ({ git }) => git("checkout", "--detach")],
    ["on branch draft", ({ git }) => git("checkout", "-b", "draft")],
    ["merge is under way", ({ write, git }) => write(".git/MERGE_HEAD", git("rev-parse", "HEAD"))],
    ["another git command", ({ write }) => write(".git/index.lock", "")],
    ["pre-commit hook", ({ write }) => write(".git/hooks/pre-commit", "#!/bin/sh\nexit 1\n")],
    ["split or sparse", ({ git }) => git("update-index", "--split-index")],
  ])("commits pause: %s", async (reason, cause) => {
    const vault = await historyWith(TEA);
    const tip = await vault.tip();
    cause(vault);
    vault.write("tea.md", "Black.\n");
    expect(english(await vault.history.pauseReason())).toContain(reason);
    expect(await vault.history.commitUserEdits(tip, false)).toBeUndefined();
    expect(await vault.history.head()).toBe(tip.head);
  });

  test("an index of version 4 is read, and the user's flags are kept", async () => {
    const vault = await historyWith({ ...TEA, "notes/茶.md": "茶\n", "notes/sparse.md": "Elsewhere.\n" });
    vault.git("update-index", "--index-version", "4", "--skip-worktree", "notes/sparse.md");
    vault.remove("notes/sparse.md");
    vault.write("tea.md", "Black.\n");
    expect(await vault.commitEdits()).toBe("Edit tea");
    expect([vault.git("status", "--porcelain"), vault.git("ls-files", "-t")]).toEqual([
      "",
      "S notes/sparse.md\nH notes/茶.md\nH tea.md",
    ]);
  });

  test("an emptied branch and index are repaired", async () => {
    const vault = await historyWith(TEA);
    const { head } = await vault.tip();
    for (const file of ["index", "refs/heads/main"]) vault.write(`.git/${file}`, "");
    expect(english(await vault.history.pauseReason())).toContain("damaged");
    expect(await vault.history.repair()).toBe(true);
    expect([(await vault.tip()).head, vault.git("status", "--porcelain")]).toEqual([head, ""]);
  });

  test("after a kill at any write of a commit, a daemon makes that commit once and does not pause", async () => {
    const folder = await vaultWith(TEA);
    for (let step = 1; ; step++) {
      const count = folder.subjects().length;
      folder.write("tea.md", `Cup ${step}.\n`);
      const { died, commitEdits } = await openHistory(folder, { dieAfter: step });
      const outcome = await Promise.race([died, commitEdits()]);

      expect(await folder.engine.kernel.writes.flush("commit"), `step ${step}`).toBeUndefined();
      expect([folder.subjects().length - count, folder.git("status", "--porcelain")]).toEqual([1, ""]);
      if (outcome !== "died") return expect(step).toBeGreaterThan(8);
    }
  });

  test("a commit in which the daemon was killed is finished", async () => {
    const vault = await historyWith(TEA);
    const old = await vault.repository.storage.read("index");
    vault.write("tea.md", "Black.\n");
    vault.git("commit", "-am", "Edit tea");
    vault.rename(".git/index", ".git/notewell/vault/next-index");
    vault.write(".git/index", old);
    vault.write(
      ".git/index.lock",
      JSON.stringify({ notewell: "", branch: "refs/heads/main", commit: vault.git("rev-parse", "HEAD") }),
    );

    await vault.recover();
    expect([await vault.commitEdits(), vault.git("status", "--porcelain")]).toEqual([undefined, ""]);
  });
});
