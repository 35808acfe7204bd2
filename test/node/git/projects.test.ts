import { appendFileSync, existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { holdsIn } from "../../../daemon/core/projects/project.js";
import { diskState } from "../../../daemon/node/disk/json-file.js";
import { GitProjects } from "../../../daemon/node/git/projects/projects.js";
import { readAddress } from "../../../daemon/node/git/projects/remote-address.js";
import { workspaceOf } from "../../support/projects.js";
import { folderWith } from "../../support/vault.js";

function device() {
  const { env, root } = folderWith();
  const state = diskState(() => env.NOTEWELL_HOME);
  /** Each look-up starts afresh, as a hook's process does. */
  const projectAt = (folder, more = {}) => new GitProjects(state, { ...env, ...more }, root).at(folder);
  const shares = async (one, other) => holdsIn(await projectAt(one), await projectAt(other));
  return { ...workspaceOf({ env }), env, projectAt, shares };
}

test.each([
  "https://github.com/northwind/api",
  "https://GitHub.com/Northwind/API.git/",
  "https://ada:s3cr@t@github.com:8443/northwind/api.git",
  "https://ada:to/ken@github.com/northwind/api.git?private_token=abc",
  "git@github.com:northwind/api.git",
  "github.com:/northwind/api",
  "ssh://git@ssh.github.com:443/northwind/api.git",
  "gcrypt::git@github.com:northwind/api.git",
])("%s is one repository, with no login or port", (address) => {
  expect(readAddress(address)).toEqual({ host: "github.com", path: ["northwind", "api"] });
});

test("Azure's two forms are one repository, and a drive letter is no host", () => {
  expect(readAddress("git@ssh.dev.azure.com:v3/org/team/api")).toEqual(
    readAddress("https://org@dev.azure.com/org/team/_git/api"),
  );
  expect(readAddress("C:\\code\\api")).toEqual({ folder: "C:\\code\\api" });
});

test("subfolders, worktrees and clones of every kind are one project, and a namesake is another", async () => {
  const { repository, clone, git, folder, commit, at, shares, projectAt } = device();
  const api = repository("northwind/api");
  commit(api, "Second");
  git(api, "worktree", "add", at("trees/fix"));
  git(api, "clone", "--depth=1", pathToFileURL(api).href, at("shallow"));
  const others = [
    folder("northwind/api/src/deep"),
    at("trees/fix"),
    at("shallow"),
    clone(api, "by-ssh", "git@git.example.invalid:northwind/api"),
    clone(api, "by-alias", "work:northwind/api.git"),
    clone(api, "no-remote", ""),
  ];

  for (const other of others) expect([other, await shares(api, other)]).toEqual([other, true]);
  expect(await shares(api, repository("birdlog/api"))).toBe(false);
  expect(await shares(repository("a/api", ""), repository("b/api", ""))).toBe(false);
  expect(await projectAt(at("trees/fix"))).toMatchObject({ name: "api", owner: "northwind" });
});

test("two copies of a template are two projects, even if both keep it as upstream", async () => {
  const { repository, clone, git, shares } = device();
  const template = repository("acme/template");
  const [shop, blog] = ["shop", "blog"].map((name) => clone(template, name, `git@git.example.invalid:me/${name}`));
  for (const copy of [shop, blog]) git(copy, "remote", "add", "upstream", "git@git.example.invalid:acme/template");

  expect([await shares(shop, blog), await shares(template, shop)]).toEqual([false, false]);
});

test("a project stays itself as it gains a commit, amends it, gains a remote and renames that", async () => {
  const { folder, git, commit, setRemote, projectAt } = device();
  const root = folder("code/idea");
  const stages = [];
  for (const step of [
    () => undefined,
    () => git(root, "init"),
    () => commit(root, "First"),
    () => git(root, "commit", "--amend", "--allow-empty", "-m", "Better"),
    () => setRemote(root, "git@git.example.invalid:me/idea"),
    () => setRemote(root, "git@git.example.invalid:company/product"),
  ]) {
    step();
    const now = await projectAt(root);
    stages.push(now);
    expect(stages.map((earlier) => holdsIn(earlier, now))).not.toContain(false);
  }
});

test("a new repository does not inherit from one that was in its folder", async () => {
  const { repository, commit, git, folder, projectAt } = device();
  const root = repository("code/api", "");
  const before = await projectAt(root);
  rmSync(root, { recursive: true });
  git(folder("code/api"), "init");
  commit(root, "Something else");

  expect(holdsIn(before, await projectAt(root))).toBe(false);
});

test("a home folder that is a repository joins nothing below it", async () => {
  const { env, repository, folder, shares, projectAt } = device();
  repository("", "git@git.example.invalid:me/dotfiles");

  expect(await projectAt(env.HOME)).toBeUndefined();
  expect(await shares(folder("thesis"), folder("taxes"))).toBe(false);
  expect(await shares(folder("thesis"), folder("thesis/figures"))).toBe(true);
});

test("a worktree that has been removed is still known", async () => {
  const { repository, git, at, shares, projectAt } = device();
  const api = repository("northwind/api");
  git(api, "worktree", "add", at("trees/fix"));
  await projectAt(at("trees/fix"));
  git(api, "worktree", "remove", at("trees/fix"));

  expect(await shares(api, at("trees/fix/src"))).toBe(true);
  expect(await shares(api, join(api, "gone/too"))).toBe(true);
});

test("git is not needed a second time", async () => {
  const { repository, projectAt } = device();
  const api = repository("code/api", "");
  const first = await projectAt(api);

  expect(first.keys.join()).toContain("commit:");
  expect(await projectAt(api, { PATH: "", Path: "" })).toEqual(first);
});

test("nothing that a repository's settings name is run, and no login or server is kept", async () => {
  const { repository, at, env, projectAt } = device();
  const api = repository("code/api", "https://ada:hunter2@secret-host.invalid/northwind/api.git");
  const command = `touch ${at("ran").replaceAll("\\", "/")}`;
  appendFileSync(join(api, ".git/config"), `[core]\nfsmonitor = ${command}\npager = ${command}\n`);

  const kept = JSON.stringify(await projectAt(api)) + readFileSync(join(env.NOTEWELL_HOME, "projects.json"), "utf8");

  expect(existsSync(at("ran"))).toBe(false);
  expect(kept).not.toMatch(/hunter2|ada:|secret-host/);
});
