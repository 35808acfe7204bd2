import { expect, test } from "vitest";
import { bareRemote, deviceOn, everythingIn } from "../support/devices.js";
import { claudeCodeLines, outside } from "../support/learning.js";
import { folderWith, vaultWith } from "../support/vault.js";

/** Stands in for git-crypt: its stored form is binary, and the same for the same text. */
function unlock(folder) {
  folder.git("config", "filter.crypt.clean", "gzip -n");
  folder.git("config", "filter.crypt.smudge", "gzip -dcf");
}

async function encryptedVault(files = {}, rule = "*.md") {
  const folder = folderWith({ ".gitattributes": `${rule} filter=crypt\n`, ...files });
  folder.git("init", "--initial-branch=main");
  unlock(folder);
  await folder.init();
  const remote = bareRemote();
  const laptop = deviceOn(folder);
  await laptop["sync/remote"]({ address: remote.root, remoteIsPrivate: true });
  const clone = ({ isUnlocked = true } = {}) => {
    const other = folderWith();
    other.git("clone", "--no-checkout", remote.root, ".");
    if (isUnlocked) unlock(other);
    other.git("reset", "--hard");
    return deviceOn(other);
  };
  return { remote, laptop, clone };
}

test("no word reaches the remote in a message or a name that Notewell chose, and what is undone stays undone", async () => {
  const { remote, laptop, clone } = await encryptedVault();
  const talk = (vault, session) =>
    vault.learn({
      remoteIsPrivate: true,
      files: [
        outside(
          vault,
          "chat.jsonl",
          claudeCodeLines(["Remember that the Quillfeather takeover is in spring."], { session, cwd: "" }),
        ),
      ],
    });
  await laptop.remember({ text: "My cardiologist is at Larkspur" });
  await laptop.capture({ text: "The zebrafinch biopsy worries me" });
  const [{ change }] = (await talk(laptop, "first")).learned;
  await laptop.sync();

  const desktop = clone();
  expect((await desktop.log({})).changes.map(({ summary }) => summary)).toContain(
    "Remember: My cardiologist is at Larkspur",
  );
  await desktop.undo({ id: change });
  expect((await talk(desktop, "second")).learned).toMatchObject([{ state: "refused" }]);
  await desktop.sync();

  expect(desktop.read("Notewell/Memory/MEMORY.md")).not.toContain("Quillfeather");
  expect(everythingIn(remote)).not.toMatch(/Larkspur|zebrafinch|Quillfeather/i);
});

test("edits to different lines merge, a clash gives a copy, and both stay encrypted", async () => {
  const log = "Monday: bisque.\n\nTuesday: sieved the ash.\n\nWednesday: jugs.\n";
  const { remote, laptop, clone } = await encryptedVault({ "Kiln.md": log, "Tea.md": "Oolong is best.\n" });
  const desktop = clone();
  laptop.write("Kiln.md", log.replace("bisque", "raku"));
  laptop.write("Tea.md", "Sencha is best.\n");
  await laptop.remember({ text: "Juniper is on the shelf" });
  desktop.write("Kiln.md", log.replace("jugs", "teapots"));
  desktop.write("Tea.md", "Assam is best.\n");
  await desktop.remember({ text: "Saffron is in the drawer" });

  for (const device of [laptop, desktop, laptop]) await device.sync();

  const { conflicts } = await laptop["sync/conflicts"]({});
  expect(conflicts.map(({ path }) => laptop.read(path))).toEqual(["Assam is best.\n"]);
  expect(laptop.read("Kiln.md")).toBe(log.replace("bisque", "raku").replace("jugs", "teapots"));
  expect(laptop.read("Notewell/Memory/MEMORY.md")).toMatch(/Juniper[^]*Saffron/);
  expect(everythingIn(remote)).not.toMatch(/sieved|teapots|Assam|Saffron/);
});

test("a clone that is still locked commits nothing in the clear", async () => {
  const { remote, clone } = await encryptedVault({}, "Journal/**");
  const desktop = clone({ isUnlocked: false });
  desktop.write("Journal/May.md", "The zebrafinch.\n");

  expect((await desktop.sync()).heldBack).toEqual([
    { path: "Journal/May.md", reason: expect.stringContaining("unlock") },
  ]);
  expect(everythingIn(remote)).not.toContain("zebrafinch");
});

test("words of an encrypted note are not learned into one that is not encrypted", async () => {
  const files = {
    "Journal/May.md": "#remember the zebrafinch is ill\n",
    "Studio.md": "#remember the key hangs by the door\n",
  };
  const { remote, laptop } = await encryptedVault(files, "Journal/**");

  await laptop.learn({});
  await laptop.sync();

  expect(laptop.read("Notewell/Memory/MEMORY.md")).toContain("by the door");
  expect(everythingIn(remote)).not.toContain("zebrafinch");
});

test("an encrypted folder that is renamed is not committed in the clear", async () => {
  const { remote, laptop } = await encryptedVault({ "Journal/May.md": "The zebrafinch.\n" }, "Journal/**");
  laptop.rename("Journal", "Diary");
  laptop.write("Diary/June.md", "The marmoset.\n");
  expect((await laptop.sync()).heldBack.map(({ path }) => path)).toEqual(["Diary/", "Journal/May.md"]);

  laptop.write(".gitattributes", "Journal/** filter=crypt\nDiary/** filter=crypt\n");

  expect((await laptop.sync()).heldBack).toEqual([]);
  expect(remote.git("ls-tree", "-r", "--name-only", "main", "Diary", "Journal")).toBe("Diary/June.md\nDiary/May.md");
  expect(everythingIn(remote)).not.toMatch(/zebrafinch|marmoset/);
});

test("encryption that is set up after the first start covers the commits that were never pushed", async () => {
  const [vault, remote] = [await vaultWith({ "May.md": "The zebrafinch.\n" }), bareRemote()];
  await vault.remember({ text: "My cardiologist is at Larkspur" });
  vault.write(".gitattributes", "*.md filter=crypt\n");
  unlock(vault);

  expect(await vault["sync/remote"]({ address: remote.root })).toMatchObject({ state: "synced" });

  expect(everythingIn(remote)).not.toMatch(/zebrafinch|Larkspur/);
  expect(vault.git("cat-file", "--filters", "origin/main:May.md")).toBe("The zebrafinch.");
  expect(vault.git("cat-file", "--filters", "origin/main:Notewell/Memory/MEMORY.md")).toContain("Larkspur");
});
