import { randomBytes } from "node:crypto";
import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { cloneOf, filesOf, pushFrom } from "../../support/devices.js";
import { joined, NOTES, phoneJoining, publishedVault, SYNCED, syncInTurn } from "../../support/published-vault.js";

const large = () => randomBytes(550_000).toString("hex");

test("large files that a phone lacks are renamed, edited and deleted elsewhere, and stay on the server", async () => {
  const { laptop, phone } = await joined({ ...NOTES, "a.mp4": large(), "b.mp4": large(), "c.mp4": large() });
  laptop.rename("a.mp4", "d.mp4");
  laptop.write("b.mp4", large());
  laptop.remove("c.mp4");
  await laptop.sync();
  phone.write("Tea.md", "Oolong.\n");

  expect((await phone.sync()).largeFiles.sort()).toEqual(["b.mp4", "d.mp4"]);
  expect(await laptop.sync()).toMatchObject({ ...SYNCED, received: ["Tea.md"] });
  expect(phone.bytes).toBeLessThan(200_000);
});

test("a phone says that its own version of a large file waits, and keeps both once that is downloaded", async () => {
  const board = large();
  const { laptop, phone } = await joined({ ...NOTES, "Plan.pdf": "First.", "Map.pdf": "First.", "Scan.pdf": board });
  for (const path of ["Plan.pdf", "Map.pdf"]) laptop.write(path, board);
  await syncInTurn(laptop, phone);
  phone.write("Plan.pdf", "Marked up.");
  phone.write("Scan.pdf", "Another scan.");
  await phone.sync();

  const leftOut = async () => (await phone.status({})).history.leftOut.map(({ path }) => path).sort();
  expect(await leftOut()).toEqual(["Plan.pdf", "Scan.pdf"]);
  for (const path of await leftOut()) await phone["sync/fetch"]({ path });
  await syncInTurn(phone, laptop);

  expect(await leftOut()).toEqual([]);
  const texts = Object.entries(filesOf(laptop)).flatMap(([path, text]) =>
    path.endsWith(".pdf") ? text.slice(0, 20) : [],
  );
  expect(texts.sort()).toEqual(["Another scan.", "Marked up.", ...Array(3).fill(board.slice(0, 20))].sort());
});

test("offloaded and unreadable notes are not deleted, and their edits arrive once they are back", async () => {
  const { laptop, phone } = await joined();
  const download = phone.disk.offload("Tea.md");
  phone.write("Kilns.md", "Dry first.\n\nFire slowly.\n");
  phone.disk.unreadable.add("Kilns.md");
  laptop.write("Tea.md", "Oolong.\n");
  laptop.write("Kilns.md", "Fire slowly.\n\nCool slowly.\n");
  await syncInTurn(laptop, phone);
  expect(await laptop.sync()).toMatchObject({ received: [] });

  download();
  phone.disk.unreadable.clear();
  await syncInTurn(phone, phone, laptop);

  expect(filesOf(phone)).toEqual(filesOf(laptop));
  expect(filesOf(phone)).toMatchObject({
    "Tea.md": "Oolong.\n",
    "Kilns.md": "Dry first.\n\nFire slowly.\n\nCool slowly.\n",
  });
});

test.each([
  ["a decomposed name", "Cafe\u0301/Cre\u0300me.md", "Caf\u00e9/Cr\u00e8me.md"],
  ["a Mac's narrow space", "Calls\u00a0in/At 9.00\u202fAM.md", "Calls in/At 9.00 AM.md"],
])("a note with %s, which Obsidian respells, stays one note under its own name", async (_, name, shown) => {
  const { remote, address } = await publishedVault();
  const site = cloneOf(remote.root);
  site.write(name, "One.\n\nTwo.\n");
  pushFrom(site);
  const phone = await phoneJoining({ address });
  expect(await phone.sync()).toMatchObject({ ...SYNCED, sent: 0 });

  phone.write(shown, "One.\n\nTwo, from the phone.\n");
  site.write(name, "One, from the Mac.\n\nTwo.\n");
  pushFrom(site);
  expect(await phone.sync()).toMatchObject(SYNCED);
  site.git("pull");
  expect([site.read(name), phone.read(shown)]).toEqual(Array(2).fill("One, from the Mac.\n\nTwo, from the phone.\n"));

  phone.write(shown, "One, from the Mac.\n\nTwo, from the phone.\n\nThree.\n");
  await phone.undo({ id: await phone.commitEdits() });
  await phone.sync();
  site.git("pull");
  expect(Object.keys(filesOf(site)).filter((path) => path.startsWith("Ca"))).toEqual([name]);
  expect(site.read(name)).not.toContain("Three");

  site.remove(name);
  pushFrom(site);
  await syncInTurn(phone, phone);
  expect([phone.exists(shown), remote.head()]).toEqual([false, site.git("rev-parse", "HEAD")]);
});

test("of two notes whose names Obsidian spells alike, neither is merged into the other", async () => {
  const { remote, phone } = await joined({ ...NOTES, "At 9 AM.md": "Plain.\n" });
  const site = cloneOf(remote.root);
  site.write("At 9\u202fAM.md", "Narrow.\n");
  pushFrom(site);

  expect(await phone.sync()).toMatchObject({ warnings: [{ path: "At 9\u202fAM.md" }] });
  expect(await phone.sync()).toMatchObject({ sent: 0 });
  expect(phone.read("At 9 AM.md")).toBe("Plain.\n");
});

test("a byte order mark, CRLF and renames of letter case pass through a case-blind phone", async () => {
  const marked = (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`;
  const files = { ...NOTES, "Tea.md": marked(NOTES["Tea.md"]), "pots/Jug.md": "Tall.\n", "Cups/Mug.md": "Wide.\n" };
  const { laptop, phone } = await joined(files, { caseBlind: true });
  laptop.write("Tea.md", files["Tea.md"].replace("Green", "Oolong"));
  phone.write("Tea.md", files["Tea.md"].replace("No sugar", "Honey"));
  laptop.rename("Kilns.md", "kilns.md");
  laptop.rename("pots", "Pots");
  phone.rename("Cups/Mug.md", "Cups/mug.md");
  await syncInTurn(laptop, phone, phone, laptop);

  expect(filesOf(phone)).toEqual(filesOf(laptop));
  expect(
    Object.keys(filesOf(phone))
      .filter((path) => !path.startsWith("Notewell/"))
      .sort(),
  ).toEqual(["Cups/mug.md", "Pots/Jug.md", "Tea.md", "kilns.md"]);
  expect(laptop.read("Tea.md")).toBe(marked("# Tea\n\nOolong.\n\nHoney.\n"));
});

test("links, a device's own folder and the plugin's code do not reach a phone, even if hidden files may", async () => {
  const { remote, phone } = await joined();
  const site = cloneOf(remote.root);
  const own = `.notewell/local/${phone.engine.adapters.deviceId()}`;
  const paths = [`${own}/git/info/exclude`, ".Notewell/Local/x", ".obsidian/plugins/notewell/main.js", "a\\b.md"];
  for (const path of [...paths, "Clay.md"]) site.write(path, "Planted.\n");
  symlinkSync("Tea.md", site.file("Link.md"));
  pushFrom(site);

  const { warnings } = await phone.sync({ allowHidden: true });
  expect(await phone.sync()).toMatchObject({ state: "synced", sent: 0 });

  expect(warnings.map(({ path }) => path).sort()).toEqual([...paths, "Link.md"].sort());
  expect([...paths, "Link.md", "Clay.md"].filter(phone.exists)).toEqual(["Clay.md"]);
});
