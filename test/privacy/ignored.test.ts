import { cpSync } from "node:fs";
import { expect, test } from "vitest";
import { bareRemote, cloneOf, deviceOn, devicesSharing, everythingIn, pushFrom } from "../support/devices.js";
import { learningVault } from "../support/learning.js";
import { folderWith, vaultWith } from "../support/vault.js";

const ignore = (vault, rule) => vault.write(".gitignore", `${vault.read(".gitignore")}${rule}\n`);
const leftOut = async (vault) => (await vault.status()).history.leftOut.map(({ path }) => path);

test("a folder that is ignored after it was pushed sends nothing more, and stays on the other device", async () => {
  const { remote, laptop, desktop } = await devicesSharing({ "Diary/May.md": "Quiet.\n", "Diary/June.md": "Wet.\n" });
  laptop.write("Diary/May.md", "Quiet.\n\nThe marmoset is ill.\n");
  // This edit is committed before the rule comes, and has not been pushed.
  const edit = await laptop.commitEdits();
  ignore(laptop, "Diary/");
  laptop.write("Diary/May.md", "Quiet.\n\nThe marmoset is ill.\n\nIt is a zebrafinch.\n");
  laptop.remove("Diary/June.md");
  laptop.write("Tea.md", "Oolong.\n");

  expect(await laptop.sync()).toMatchObject({ state: "synced" });
  await desktop.sync();

  expect(everythingIn(remote)).not.toMatch(/marmoset|zebrafinch/);
  expect(["Diary/May.md", "Diary/June.md", "Tea.md"].map(desktop.read)).toEqual(["Quiet.\n", "Wet.\n", "Oolong.\n"]);
  expect(laptop.read("Diary/May.md")).toContain("zebrafinch");
  expect(await leftOut(laptop)).toContain("Diary/May.md");
  expect(laptop.git("log", "--glob=refs/notewell/unsent", "--format=%B")).toContain(edit);
});

test("a folder that is ignored before the first push never reaches the remote, not even by name", async () => {
  const vault = await vaultWith({ "Diary/Marmoset.md": "The zebrafinch.\n", "Tea.md": "Oolong.\n" });
  const { change } = await vault.remember({ text: "Deploys go out on Tuesdays" });
  vault.write("Diary/Marmoset.md", "The zebrafinch, again.\n");
  vault.write("Tea.md", "Green.\n");
  await vault.commitEdits();
  ignore(vault, "/Diary");
  const remote = bareRemote();

  expect(await vault["sync/remote"]({ address: remote.root })).toMatchObject({ state: "synced" });

  expect(everythingIn(remote)).not.toMatch(/marmoset|zebrafinch/i);
  expect(cloneOf(remote.root).read("Tea.md")).toBe("Green.\n");
  expect([vault.read("Diary/Marmoset.md"), vault.git("status", "--porcelain")]).toEqual([
    "The zebrafinch, again.\n",
    "",
  ]);
  expect(await vault.undo({ id: change })).toMatchObject({ state: "committed" });
});

test("the user's own commits are not rewritten unasked", async () => {
  const folder = folderWith({ "Diary/May.md": "The zebrafinch.\n", "Tea.md": "Oolong.\n", ".DS_Store": "litter" });
  folder.git("init", "--initial-branch=main");
  folder.git("add", ".");
  folder.git("commit", "-m", "Mine");
  await folder.init();
  const [vault, remote] = [deviceOn(folder), bareRemote()];
  ignore(vault, "Diary/");

  expect(await vault["sync/remote"]({ address: remote.root })).toMatchObject({ state: "paused", asks: "unsent" });
  expect(everythingIn(remote)).toBe("");
  expect(await vault.sync({ unsent: "squash" })).toMatchObject({ state: "synced" });

  expect(everythingIn(remote)).not.toContain("zebrafinch");
  expect([cloneOf(remote.root).read("Tea.md"), vault.read("Diary/May.md")]).toEqual(["Oolong.\n", "The zebrafinch.\n"]);
});

test("what was learned from a note before it was ignored holds the first push up until it is forgotten", async () => {
  const vault = await learningVault({ "Diary/May.md": "#remember my oncologist is Doctor Quillon\n" });
  const [{ change }] = (await vault.learn({})).learned;
  ignore(vault, "Diary/");
  const remote = bareRemote();

  expect(await vault["sync/remote"]({ address: remote.root })).toMatchObject({ asks: "unsent" });
  expect((await vault.sync({ unsent: "squash" })).reason).toContain("MEMORY.md still holds");
  await vault.forget({ id: change });

  expect(await vault.sync({ unsent: "squash" })).toMatchObject({ state: "synced" });
  expect(everythingIn(remote)).not.toContain("Quillon");
});

test("a file that the user added in spite of a rule goes on syncing", async () => {
  const { laptop, desktop, settle } = await devicesSharing({ ".gitignore": ".obsidian/\n*.csv\n" });
  desktop.write("Firings.csv", "cone\n");
  pushFrom(desktop);
  await settle();
  laptop.write("Firings.csv", "cone\nsix\n");

  await settle();

  expect(desktop.read("Firings.csv")).toBe("cone\nsix\n");
});

test.each([0, 1])(
  "a folder whose rule another device dropped stays off the remote when renamed %i syncs later",
  async (syncs) => {
    const { remote, laptop, desktop } = await devicesSharing({ ".gitignore": "Dreams/\n" });
    desktop.write("Dreams/Falling.md", "Falling through a staircase again.\n");
    laptop.write(".gitignore", "Nights/\n");
    await laptop.sync();
    for (let sync = 0; sync <= syncs; sync++) await desktop.sync();

    desktop.rename("Dreams", "Sleep");
    await desktop.sync();

    expect(everythingIn(remote)).not.toMatch(/Falling|staircase/);
    expect(await leftOut(desktop)).toEqual([expect.stringMatching(/^Sleep\//)]);
  },
);

test("a folder that is untracked with git and ignored is not deleted on the other device", async () => {
  const { laptop, desktop, settle } = await devicesSharing({ "Diary/May.md": "Quiet.\n", "Old.md": "Done with.\n" });
  ignore(laptop, "Diary/");
  laptop.git("rm", "-r", "--cached", "Diary");
  laptop.git("rm", "Old.md");
  laptop.git("commit", "-am", "Stop tracking the diary");

  await settle();

  expect([desktop.read("Diary/May.md"), desktop.exists("Old.md")]).toEqual(["Quiet.\n", false]);
});

test("an ignored folder that is renamed stays out of git until the user adds it", async () => {
  const { remote, laptop } = await devicesSharing({ ".gitignore": "Diary/\n", "Diary/May.md": "The zebrafinch.\n" });
  await laptop.sync();
  laptop.rename("Diary", "01 Diary");
  laptop.write("01 Diary/June.md", "#remember the marmoset is ill\n");
  await laptop.learn({});

  expect((await laptop.sync()).heldBack).toEqual([{ path: "01 Diary/", reason: expect.stringContaining("as Diary") }]);
  expect(everythingIn(remote)).not.toMatch(/zebrafinch|marmoset/);

  laptop.git("add", "01 Diary/May.md");
  laptop.git("commit", "-m", "Publish it");
  await laptop.sync();
  expect(everythingIn(remote)).toContain("marmoset");
});

test("an undo does not commit what was written in a note since it was ignored", async () => {
  const vault = await vaultWith({ "Diary.md": "One.\n\nTwo.\n" });
  vault.write("Diary.md", "One, edited.\n\nTwo.\n");
  const id = await vault.commitEdits();
  ignore(vault, "Diary.md");
  vault.write("Diary.md", "One, edited.\n\nTwo.\n\nThe zebrafinch.\n");
  vault.write("Diary (conflict 1a2b3c4).md", "The zebrafinch, too.\n");

  await vault.undo({ id });

  expect(vault.read("Diary.md")).toBe("One.\n\nTwo.\n\nThe zebrafinch.\n");
  expect(vault.git("log", "--all", "-p")).not.toContain("zebrafinch");
});

test("two vaults that are joined keep the privacy settings and the ignore rules of both", async () => {
  const [first, second] = await Promise.all([learningVault(), learningVault({ "Tea.md": "Oolong.\n" })]);
  first.configure("privateFolders: [Journal]\nreviewEverything: true");
  second.configure("privateFolders: [日记]\nconversationsInGit: false");
  ignore(first, "Drafts/");
  ignore(second, "Health/");
  const { root: address } = bareRemote();
  await first["sync/remote"]({ address });
  await second["sync/remote"]({ address });

  expect(await second.sync({ mergeHistories: true })).toMatchObject({ state: "synced", conflicts: [] });
  await first.sync({});

  for (const vault of [first, second]) {
    expect(vault.vaultFolder.settings()).toMatchObject({
      privateFolders: ["Journal", "日记"],
      conversationsInGit: false,
      reviewEverything: true,
    });
    expect(vault.git("check-ignore", "Drafts/a.md", "Health/b.md")).toBe("Drafts/a.md\nHealth/b.md");
  }
});

test.each([
  ["is renamed", (vault) => vault.rename("Diary", "Journal")],
  ["loses a subfolder", (vault) => vault.rename("Diary/2031", "Notes/2031")],
  ["is duplicated", (vault) => cpSync(vault.file("Diary"), vault.file("Diary 1"), { recursive: true })],
  ["is one note, and is renamed", (vault) => vault.rename("Passwords.md", "Logins.md")],
  ["loses its rule file", (vault) => vault.remove(".gitignore")],
])("what was written since a pushed place was ignored stays out when it %s", async (_, move) => {
  const files = { "Diary/May.md": "Quiet.\n", "Passwords.md": "None yet.\n", "Notes/Tea.md": "Oolong.\n" };
  const { remote, laptop, desktop } = await devicesSharing(files);
  ignore(laptop, "Diary/\nPasswords.md");
  for (const path of ["Diary/May.md", "Diary/2031/June.md", "Passwords.md"]) {
    laptop.write(path, `${files[path] ?? ""}A zebrafinch in ${path}.\n`);
  }
  await laptop.sync();

  move(laptop);
  laptop.write("Notes/Kiln.md", "Bisque.\n");
  for (const device of [laptop, laptop, desktop]) expect(await device.sync()).toMatchObject({ state: "synced" });

  expect(everythingIn(remote)).not.toContain("zebrafinch");
  expect([...Object.keys(files), "Notes/Kiln.md"].filter((path) => !desktop.exists(path))).toEqual([]);
});

test("notes that were never pushed do not go out under an earlier name", async () => {
  const vault = await vaultWith({
    "Journal/May.md": "The zebrafinch.\n",
    "Untitled.md": "The marmoset.\n",
    "Tea.md": "Oolong.\n",
  });
  vault.rename("Journal", "Private");
  await vault.commitEdits();
  ignore(vault, "Private/");
  vault.rename("Untitled.md", "Private/June.md");
  const remote = bareRemote();

  expect(await vault["sync/remote"]({ address: remote.root })).toMatchObject({ state: "synced", heldBack: [] });
  expect(everythingIn(remote)).toContain("Oolong");
  expect(everythingIn(remote)).not.toMatch(/zebrafinch|marmoset/);
});

test("an ignored backup neither holds the notes back nor keeps one from being deleted", async () => {
  const notes = { "a.md": "The first note.\n", "b.md": "The second note.\n" };
  const files = Object.entries(notes).flatMap(([name, text]) =>
    ["Notes", "Backup"].map((folder) => [`${folder}/${name}`, text]),
  );
  const { laptop, desktop } = await devicesSharing({
    ".gitignore": ".obsidian/\nBackup/\n",
    ...Object.fromEntries(files),
  });
  laptop.write("Notes/c.md", "The third note.\n");
  await laptop.sync();
  laptop.remove("Notes/a.md");
  await laptop.sync();
  laptop.remove("Backup");
  laptop.write("Notes/d.md", "The fourth note.\n");

  expect((await laptop.sync()).heldBack).toEqual([]);
  await desktop.sync();
  expect(desktop.list("Notes")).toEqual(["Notes/b.md", "Notes/c.md", "Notes/d.md"]);
});

test.each(["Diary/", "/Diary/*", "Diary/**"])(
  "a folder that %s has always ignored stays out when it moves",
  async (rule) => {
    const files = { "Diary/May.md": "The zebrafinch.\n", "Passwords.md": "The marmoset.\n", "Old/Tea.md": "Oolong.\n" };
    const [vault, remote] = [await vaultWith({ ".gitignore": `${rule}\nPasswords.md\n`, ...files }), bareRemote()];
    vault.rename("Diary", "Old/Journal");
    vault.rename("Passwords.md", "Logins.md");

    const { heldBack } = await vault["sync/remote"]({ address: remote.root });

    expect(heldBack.map(({ path }) => path)).toEqual(["Logins.md", "Old/Journal/"]);
    expect(everythingIn(remote)).not.toMatch(/zebrafinch|marmoset/);
  },
);
