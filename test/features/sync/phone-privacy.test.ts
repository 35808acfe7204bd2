import { expect, test } from "vitest";
import { cloneOf, devicesSharing, everythingIn, filesOf, pushFrom } from "../../support/devices.js";
import { joined, NOTES, publishedVault, SETTINGS, syncInTurn } from "../../support/published-vault.js";
import { phoneWith } from "../../support/synced-phone.js";

const ENTRY = "The biopsy results came back on a rainy Thursday.\n";
const PRIVATE = { ...NOTES, [SETTINGS]: "format: 1\nprivateFolders: [Journal]\n", "Journal/May.md": ENTRY };

async function isPrivate({ engine }, path) {
  const view = engine.kernel.openView();
  await view.followPrivate();
  return view.policy.isPrivate(path);
}

test("a private folder that is renamed on a phone, or with plain git, is private everywhere", async () => {
  const { remote, phone } = await joined(PRIVATE);
  phone.rename("Journal", "Diary");
  await phone.sync();
  const site = cloneOf(remote.root);
  expect(site.read(SETTINGS)).toContain("Diary");

  site.rename("Diary", "Days");
  pushFrom(site);
  await phone.sync();
  expect(await isPrivate(phone, "Days/May.md")).toBe(true);
});

test("a phone's own private folders stay private when it joins a vault", async () => {
  const { laptop, address } = await publishedVault(PRIVATE);
  const phone = await phoneWith({ "Health/May.md": "Cough.\n" });
  phone.write(SETTINGS, phone.read(SETTINGS).replace("privateFolders: []", "privateFolders: [Health]"));
  await phone.reindex();
  expect(await phone["sync/remote"]({ address })).toMatchObject({ state: "synced" });
  await laptop.sync();

  for (const device of [phone, laptop]) expect(device.read(SETTINGS)).toMatch(/Health[^]*Journal|Journal[^]*Health/);
});

test("the settings that make a folder private arrive before its notes", async () => {
  const { laptop, phone } = await joined();
  laptop.write(SETTINGS, "format: 1\nprivateFolders: [+Journal]\n");
  laptop.write("+Journal/May.md", ENTRY);
  await laptop.sync();

  const syncing = phone.sync();
  while (await Promise.race([phone.disk.freezeAt(1), syncing.then(() => undefined)])) {
    if (phone.exists("+Journal/May.md")) expect(phone.read(SETTINGS)).toContain("+Journal");
    phone.disk.thaw();
  }
  phone.disk.thaw();
  expect(phone.read("+Journal/May.md")).toBe(ENTRY);
});

test("an ignored folder stays off the remote when it is renamed on the phone, or its rule is on a computer", async () => {
  const { remote, laptop, phone } = await joined({ ...NOTES, ".gitignore": "Diary/\nDreams/\n" });
  phone.write("Diary/Unspeakable.md", ENTRY);
  phone.write("Dreams/Falling.md", "Falling through a staircase again.\n");
  await phone.commitEdits();
  phone.rename("Diary", "Days");
  laptop.write(".gitignore", "Diary/\nNights/\n");
  await syncInTurn(laptop, phone, phone);
  phone.rename("Dreams", "Sleep");
  await phone.sync();

  expect(everythingIn(remote)).not.toMatch(/Unspeakable|biopsy|Falling/);
  phone.rename("Sleep/Falling.md", "Sleep/Stairs.md");
  await phone.sync();
  expect(everythingIn(remote)).toContain("staircase");
});

test("a note that the vault ignores does not leave a phone as a conflict copy", async () => {
  const { remote, laptop, phone } = await joined();
  phone.write("Kilns.md", "Fire unspeakably.\n");
  await phone.commitEdits();
  laptop.write("Kilns.md", "Fire quickly.\n");
  await laptop.sync();
  laptop.write(".gitignore", "Kilns.md\n");
  await syncInTurn(laptop, phone, phone);

  expect(everythingIn(remote)).not.toMatch(/unspeakably/);
  expect(Object.values(filesOf(phone))).toContain("Fire unspeakably.\n");
});

test("nor does such a conflict copy leave a computer", async () => {
  const { remote, laptop, desktop } = await devicesSharing(NOTES);
  desktop.write("Kilns.md", "Fire unspeakably.\n");
  laptop.write("Kilns.md", "Fire quickly.\n");
  await laptop.sync();
  laptop.write(".gitignore", "Kilns.md\n");
  await syncInTurn(laptop, desktop, desktop);

  expect(everythingIn(remote)).not.toMatch(/unspeakably/);
  expect(Object.values(filesOf(desktop))).toContain("Fire unspeakably.\n");
});

test("a phone sends no conversation to a remote that is not known to be private", async () => {
  const { remote, phone } = await joined();
  phone.write("Notewell/Conversations/Monday.md", "An unspeakable thing happened.\n");
  await phone.sync();
  expect(everythingIn(remote)).not.toMatch(/unspeakable/);
});
