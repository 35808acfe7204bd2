import { expect, test } from "vitest";
import { historyWith, openHistory } from "../../support/built-in-history.js";
import { folderWith, vaultWith } from "../../support/vault.js";

const NOTE = "First.\n\nMiddle.\n\nLast.\n";
const START = { "tea.md": NOTE, "gone.md": "Gone.\n", "kept.md": "Kept.\n", "was/file": "File.\n" };
const INCOMING = {
  "tea.md": NOTE.replace("First", "Theirs"),
  "gone.md": undefined,
  "kept.md": undefined,
  "new/note.md": "New.\n",
  "was/file": undefined,
  was: "Now a file.\n",
  ".obsidian/plugins/x/main.js": "run()",
};
const MERGED = "Theirs.\n\nMiddle.\n\nOurs.\n";

function editMeanwhile({ write }) {
  write("tea.md", NOTE.replace("Last", "Ours"));
  write("kept.md", "Kept, and edited.\n");
}

function expectArrived({ read, exists, list }) {
  expect(["tea.md", "kept.md", "new/note.md", "was"].map(read)).toEqual([
    MERGED,
    "Kept, and edited.\n",
    "New.\n",
    "Now a file.\n",
  ]);
  expect([exists("gone.md"), exists(".obsidian/plugins/x")]).toEqual([false, false]);
  expect(list(".").join()).not.toContain("conflict");
}

/** Makes the device lack the blobs that `elsewhere` wrote, until it asks for them. */
function partial({ objects }, isOnline = () => true) {
  const [absent, asked] = [new Set(), []];
  const [writeBlobs, readBlobs] = [objects.writeBlobs.bind(objects), objects.readBlobs.bind(objects)];
  objects.missing = async (ids) => ids.filter((id) => absent.has(id));
  objects.readBlobs = async (ids) => {
    const wanted = ids.filter((id) => absent.has(id));
    if (wanted.length > 0 && !isOnline()) throw new Error("offline");
    if (wanted.length > 0) asked.push(wanted.length);
    for (const id of wanted) absent.delete(id);
    return readBlobs(ids);
  };
  const remotely = async (work) => {
    objects.writeBlobs = async (contents) => (await writeBlobs(contents)).map((id) => (absent.add(id), id));
    return work().finally(() => (objects.writeBlobs = writeBlobs));
  };
  return { asked, remotely };
}

test("a cautious check-out gives way to an edit, and another merges it", async () => {
  const vault = await historyWith(START);
  const to = await vault.elsewhere(INCOMING);
  editMeanwhile(vault);

  expect(await vault.checkOut(to, { isCautious: true })).toBeUndefined();
  expect(vault.exists("gone.md")).toBe(true);
  expect(await vault.checkOut(to)).toContain("new/note.md");
  expectArrived(vault);
  expect(await vault.commitEdits()).toBe("Edit tea; add kept");
  expect(vault.git("status", "--porcelain")).toBe("");
});

test.each([true, false])("a check-out resumes after a kill at any write, shared: %s", async (isShared) => {
  for (let step = 1; ; step++) {
    const vault = await historyWith(START, { isShared });
    const to = await vault.elsewhere(INCOMING);
    editMeanwhile(vault);
    const { died, checkOut } = await openHistory(vault.folder, { isShared, dieAfter: step });
    const outcome = await Promise.race([died, checkOut(to)]);

    const next = await openHistory(vault.folder, { isShared });
    await next.recover();
    // If the branch has not moved, no file may have either.
    if ((await next.history.head()) !== to) {
      expect([vault.exists("gone.md"), vault.exists("new")], `step ${step}`).toEqual([true, false]);
      await next.checkOut(to);
    }
    expectArrived(vault);
    expect(await next.commitEdits(), `step ${step}`).toBe("Edit tea; add kept");
    expect(Object.keys(await next.withheld())).toEqual([".obsidian/plugins/x/main.js"]);
    if (isShared) expect(vault.git("status", "--porcelain")).toBe("");
    if (outcome !== "died") return expect(step).toBeGreaterThan(10);
  }
});

test("a daemon finishes a check-out that was killed, and commits only the user's edits", async () => {
  for (let step = 3; ; step += process.env.EVERY_STEP ? 1 : 5) {
    const folder = await vaultWith(START);
    const to = await (await openHistory(folder)).elsewhere(INCOMING);
    editMeanwhile(folder);
    const { died, checkOut } = await openHistory(folder, { dieAfter: step });
    const outcome = await Promise.race([died, checkOut(to)]);
    const hasBegun = outcome !== "died" || folder.exists(".git/notewell/vault/checking-out.json");

    expect(await folder.engine.kernel.writes.flush("commit"), `step ${step}`).toBeUndefined();
    if (hasBegun) expectArrived(folder);
    expect([folder.git("show", "--name-only", "--format="), folder.git("status", "--porcelain")]).toEqual([
      "kept.md\ntea.md",
      "",
    ]);
    if (outcome !== "died") return;
  }
});

test("what could run code or leave the vault is withheld, and is never committed as deleted", async () => {
  const vault = await historyWith({ "tea.md": NOTE, ".gitattributes": "secret.md filter=git-crypt\n" });
  const refused = {
    ".obsidian/plugins/notewell/main.js": "run()",
    ".notewell/local/key": "k",
    "OBSIDI~1/app.json": "{}",
    link: { text: "/etc", mode: "120000" },
    "secret.md": "\0GITCRYPT",
  };
  const to = await vault.elsewhere({ ...refused, ".obsidian/app.json": "{}" });

  expect(await vault.checkOut(to)).toEqual([]);
  expect(await vault.checkOut(to, { allowHidden: true })).toEqual([".obsidian/app.json"]);
  expect(Object.keys(await vault.withheld()).sort()).toEqual(Object.keys(refused).sort());
  expect(Object.keys(refused).filter(vault.exists)).toEqual([]);
  expect([await vault.commitEdits(), vault.git("status", "--porcelain")]).toEqual([undefined, ""]);
  await expect(vault.checkOut(await vault.elsewhere({ "git~1/config": "x" }))).rejects.toThrow("leads out");
});

test("of two names that a disk cannot tell apart, the second is withheld", async () => {
  const caseBlind = (tree) => {
    const spelled = async (name) =>
      [...(await tree.scan()).files.keys()].find((each) => each.toLowerCase() === name.toLowerCase()) ?? name;
    return {
      ...tree,
      stat: async (name) => tree.stat(await spelled(name)),
      read: async (name) => tree.read(await spelled(name)),
      replace: async (edit) => tree.replace({ ...edit, path: await spelled(edit.path) }),
    };
  };
  const vault = await historyWith(
    { "tea.md": "Small.\n", "kiln.md": "Hot.\n", "glaze.md": "Blue.\n" },
    { isShared: false, wrap: caseBlind },
  );
  await vault.checkOut(await vault.elsewhere({ "Tea.md": "Capital.\n", "kiln.md": undefined, "Kiln.md": "Hot.\n" }));
  vault.rename("glaze.md", "Glaze.md");

  expect(await vault.withheld()).toEqual({ "Tea.md": expect.stringContaining("beside tea.md") });
  expect(await vault.commitEdits()).toBe("Rename glaze to Glaze");
  expect([vault.read("tea.md"), await vault.inHistory()]).toEqual([
    "Small.\n",
    ["Glaze.md", "Kiln.md", "Tea.md", "tea.md"],
  ]);
});

test("a phone joins with a partial copy, fetches the rest in batches, and a large file only when asked", async () => {
  const folder = folderWith({ "same.md": "Same.\n", "mine.md": "Mine.\n", "both.md": "Ours.\n" });
  const phone = await openHistory(folder, { isShared: false });
  const { asked, remotely } = partial(phone.repository);
  const pictures = Object.fromEntries(Array.from({ length: 12 }, (_, at) => [`${at}.png`, `png ${at}`]));
  const to = await remotely(() =>
    phone.elsewhere({ ...pictures, "same.md": "Same.\n", "both.md": "Theirs.\n", "film.mov": "film" }),
  );
  const progress = [];

  await phone.checkOut(to, {
    isLarge: async ({ path }) => path === "film.mov",
    onProgress: (...counts) => progress.push(counts),
  });
  expect([asked, progress.at(-1), phone.history.progress()]).toEqual([[10, 3], [13, 13], undefined]);
  expect(folder.list(".").map(folder.read).join("")).toMatch(/(?=.*Ours)(?=.*Theirs)/s);
  await phone.commitEdits();
  expect(await phone.checkOut(await phone.history.head())).toEqual([]);
  expect(await phone.history.withheld()).toMatchObject([{ path: "film.mov", isLarge: true }]);
  expect(await phone.inHistory()).toEqual(expect.arrayContaining(["film.mov", "mine.md"]));

  expect(await phone.history.requestFile("film.mov")).toBe(true);
  expect([folder.read("film.mov"), await phone.withheld(), await phone.commitEdits()]).toEqual(["film", {}, undefined]);
});

test("a note that is already here is kept up to date whatever its size", async () => {
  const vault = await historyWith(START, { isShared: false });
  await vault.checkOut(await vault.elsewhere(INCOMING), { isLarge: async ({ path }) => path.endsWith(".md") });
  expect([vault.read("tea.md"), vault.exists("new/note.md")]).toEqual([INCOMING["tea.md"], false]);
});

test("a decomposed name keeps its spelling in git on a device that composes every name", async () => {
  const [decomposed, composed] = ["cafe\u0301.md", "caf\u00e9.md"];
  const composing = (tree) => ({
    ...tree,
    stat: (name) => tree.stat(name.normalize("NFC")),
    read: (name) => tree.read(name.normalize("NFC")),
    replace: (edit) => tree.replace({ ...edit, path: edit.path.normalize("NFC") }),
  });
  let isUnsaved = false;
  const vault = await historyWith({ "tea.md": NOTE }, { isShared: false, wrap: composing, isUnsaved: () => isUnsaved });
  await vault.checkOut(await vault.elsewhere({ [decomposed]: "One.\n" }));
  expect(await vault.commitEdits()).toBeUndefined();
  isUnsaved = true;
  await vault.checkOut(await vault.elsewhere({ [decomposed]: "One, later.\n" }));
  expect(await vault.commitEdits()).toBeUndefined();
  isUnsaved = false;
  await vault.checkOut(await vault.history.head());
  await vault.checkOut(await vault.elsewhere({ [composed]: "Another note.\n" }));
  expect([vault.read(composed), Object.keys(await vault.withheld())]).toEqual(["One, later.\n", [composed]]);

  vault.write(composed, "Two.\n");
  expect(Object.fromEntries(await vault.history.uncommitted())).toEqual({ [decomposed]: "changed" });
});

test("a lost connection changes no file", async () => {
  const vault = await historyWith(START, { isShared: false });
  const to = await partial(vault.repository, () => false).remotely(() => vault.elsewhere(INCOMING));
  await expect(vault.checkOut(to)).rejects.toThrow("offline");
  expect([vault.exists("gone.md"), await vault.history.isCheckingOut()]).toEqual([true, false]);
});

test("a note with unsaved text waits, and is merged once it is saved", async () => {
  const unsaved = new Set(["tea.md"]);
  const vault = await historyWith(START, { isUnsaved: (path) => unsaved.has(path) });
  const to = await vault.elsewhere(INCOMING);
  await vault.checkOut(to);
  expect(vault.read("tea.md")).toBe(NOTE);
  editMeanwhile(vault);
  unsaved.clear();

  expect(await vault.checkOut(to)).toEqual(["tea.md"]);
  expectArrived(vault);
});

test("another device's rules neither publish nor delete what is here, and no ignored file is merged", async () => {
  const vault = await historyWith({
    ".gitignore": "diary.md\nmine.md\n",
    "diary.md": "Mine.\n",
    "mine.md": "Private.\n",
    "draft.md": "Draft.\n",
  });
  await vault.checkOut(
    await vault.elsewhere({ ".gitignore": "draft.md\n", "draft.md": undefined, "mine.md": "Theirs.\n" }),
  );

  expect(await vault.commitEdits()).toBeUndefined();
  expect(["draft.md", "mine.md"].map(vault.read)).toEqual(["Draft.\n", "Private.\n"]);
  expect((await vault.leftOut())["diary.md"]).toContain("another device");
});

test("switching to a rewritten history moves the index and no file", async () => {
  const vault = await historyWith(START);
  const to = await vault.elsewhere({ "gone.md": undefined });
  expect(await vault.history.switchTo(await vault.tip(), to)).toBe(true);
  expect([vault.git("rev-parse", "HEAD"), vault.git("status", "--porcelain")]).toEqual([to, "?? gone.md"]);
});
