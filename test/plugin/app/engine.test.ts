import { readdirSync, utimesSync } from "node:fs";
import { describe, expect, onTestFinished, test } from "vitest";
import { keepRunning } from "../../../daemon/engine/keep-running.js";
import { appDevice } from "../../support/app-device.js";
import { template } from "../../support/bundled-files.js";
import { KEY, modelServer, says } from "../../support/model-server.js";
import { folderWith } from "../../support/vault.js";

const NOTES = { "tea.md": "Sencha wants cool water.\n", "kettle.md": "The kettle holds its heat.\n" };
const MEMORY = "Notewell/Memory/MEMORY.md";

async function phoneWith(files = NOTES, choices = {}, options = {}) {
  const folder = folderWith(files);
  const device = appDevice(folder, options);
  return { folder, device, phone: await device.open(choices) };
}

const summaries = async (phone, input = {}) => (await phone.log(input)).changes.map(({ summary }) => summary);
const notesHolding = (folder, words) => folder.list("Notewell").filter((path) => folder.read(path).includes(words));

test("with no daemon, a phone recalls, captures, remembers, shows history and undoes", async () => {
  const { folder, device, phone } = await phoneWith();
  expect(await phone.paths("sencha")).toEqual(["tea.md"]);

  const thought = await phone.capture({ text: "Gyokuro wants even cooler water." });
  const memory = await phone.remember({ text: "Mei owns billing." });
  folder.write("tea.md", "Sencha wants cool water, and one minute.\n");
  await phone.commitEdits();
  expect(await phone.paths("gyokuro")).toEqual([expect.stringContaining("Notewell/")]);
  expect((await phone["memory/list"]()).memories).toMatchObject([{ text: "Mei owns billing." }]);
  expect(await summaries(phone, { path: "tea.md" })).toHaveLength(2);
  await phone.close();

  const later = await device.open();
  for (const { change } of [thought, memory]) await later.undo({ id: change });
  expect([notesHolding(folder, "Gyokuro"), notesHolding(folder, "Mei owns")]).toEqual([[], []]);
  expect(await later.status()).toMatchObject({ warnings: [], skipped: [], history: { waiting: [], leftOut: [] } });
  expect(folder.exists(".git")).toBe(false);
});

test("a skill runs through a connected model, and feedback on it waits in review", async () => {
  const skill = "---\nname: brew\ndescription: Use when brewing tea.\n---\nSteep for two minutes.\n";
  const { folder, phone } = await phoneWith({ ...NOTES, "Notewell/Skills/brew/SKILL.md": skill });
  await phone["skill/feedback"]({ name: "brew", outcome: "failed", comment: "Three minutes is better." });
  const [proposal] = (await phone.review()).proposals;
  await phone["review/accept"]({ id: proposal.id });
  expect(folder.read("Notewell/Skills/brew/SKILL.md")).toContain("Three minutes is better.");
  expect((await phone["skill/history"]({ name: "brew" })).versions).toHaveLength(2);

  const server = await modelServer();
  await phone.device.connectModel({ api: "anthropic", baseUrl: server.url, key: KEY });
  server.reply(says("Steep it for three minutes."));
  expect(JSON.stringify(await phone["skill/run"]({ name: "brew", text: "Oolong" }))).toContain("Steep it for three");
  expect(server.requests.at(-1).prompt).toContain("Oolong");
});

test("a thought in the Inbox is filed, a transcript is left for a computer, and a link is kept as text", async () => {
  const { folder, phone } = await phoneWith();
  folder.write("Notewell/Inbox/Idea.md", "Try a cold brew overnight. #tea\n");
  folder.write("Notewell/Inbox/chat.md", "User: How do I ship?\nAssistant: Test, then tag.");
  await phone.reindex();

  await phone.learn();
  expect(folder.list("Notewell/Inbox")).toEqual(["Notewell/Inbox/chat.md"]);
  const link = await phone.capture({ text: "https://example.com/tea" });

  expect(notesHolding(folder, "cold brew overnight")).not.toEqual([]);
  expect(link).toMatchObject({ pageNotKept: true, message: expect.stringContaining("on a computer") });
  expect(notesHolding(folder, "https://example.com/tea")).not.toEqual([]);
});

test("background work commits an edit, and raises no warning", async () => {
  const { folder, phone } = await phoneWith({ ...NOTES, ".notewell/config.yaml": "commitAfterSeconds: 0.05\n" });
  const running = keepRunning(phone.engine);
  onTestFinished(() => running.close());

  folder.write("tea.md", "Hojicha is roasted.\n");
  await phone.reindex("tea.md");
  await expect.poll(() => summaries(phone, { path: "tea.md" })).toHaveLength(2);
  await phone.runJobs();

  expect(await phone.paths("hojicha")).toEqual(["tea.md"]);
  expect((await phone.status()).warnings).toEqual([]);
});

test("once indexed, opening the vault to recall reads no note and writes nothing", async () => {
  const { folder, device, phone } = await phoneWith();
  // A note that was saved just now is read again, in case a second save kept its time.
  for (const path of Object.keys(NOTES)) utimesSync(folder.file(path), 1_600_000_000, 1_600_000_000);
  await phone.reindex();
  await phone.close();

  const run = device.launch();
  for (const path of Object.keys(NOTES)) run.disk.unreadable.add(path);
  const later = await device.open({}, run);

  expect(await later.paths("sencha")).toEqual(["tea.md"]);
  expect(run.disk.writes).toBe(0);
});

test("an index that the system has evicted is built again", async () => {
  const { device, phone } = await phoneWith();
  await phone.paths("sencha");
  await phone.close();
  const later = await device.open();
  await later.status();

  const database = await new Promise(
    (resolve) => (indexedDB.open(device.cache).onsuccess = (e) => resolve(e.target.result)),
  );
  await new Promise(
    (resolve) => (database.transaction("index", "readwrite").objectStore("index").clear().onsuccess = resolve),
  );

  expect(await later.paths("kettle")).toEqual(["kettle.md"]);
});

describe("killed", () => {
  const STRIDE = process.env.EVERY_STEP ? 1 : 13;

  test("during the set-up, it finishes at the next start, and sets the vault up once", async () => {
    for (let step = 1; ; step += STRIDE) {
      const folder = folderWith(NOTES);
      const device = appDevice(folder);
      const run = device.launch();
      void run.killAt(step, { isTorn: step % 2 === 0 });
      await device
        .open({}, run)
        .then((opened) => opened.close())
        .catch((error) => expect(run.isKilled(), error).toBe(true));
      if (!run.isKilled()) return expect(step).toBeGreaterThan(20);

      const phone = await device.open();
      await phone.commitEdits();
      // Settings that were read before the set-up was rolled back are restored, in a commit of their own.
      const made = (await summaries(phone)).filter((summary) => summary !== "Add config.yaml");
      expect(made, `write ${step}`).toEqual(["Set up Notewell", "Adopt the vault: 2 files"]);
      expect([folder.read("tea.md"), folder.exists(".gitattributes")]).toEqual([NOTES["tea.md"], true]);
      expect(folder.read(MEMORY)).toBe(template[MEMORY]);
      await phone.close();
    }
  });

  test("at any write of a memory, it is kept once or, if it was never recorded, not at all", async () => {
    const { folder, device, phone } = await phoneWith();
    await phone.close();
    let wasKept = false;
    for (let step = 1; ; step++) {
      const [doomed, text] = [await device.open(), `Shelf ${step} holds box ${step * 7919}.`];
      void doomed.killAt(step, { isTorn: step % 2 === 0 });
      await doomed.remember({ text, topic: "Shelves" }).catch((error) => expect(doomed.isKilled(), error).toBe(true));
      if (!doomed.isKilled()) return expect(wasKept).toBe(true);

      const later = await device.open();
      await later.commitEdits();
      const { memories } = await later["memory/list"]();
      const count = memories.filter((memory) => memory.text === text).length;
      expect(wasKept ? [1] : [0, 1], `write ${step}`).toContain(count);
      expect((await later.log({})).changes[0].actor).toBe("notewell");
      expect(folder.list("Notewell").filter((path) => path.includes("conflict"))).toEqual([]);
      wasKept ||= count === 1;
      await later.close();
    }
  });
});

test("the device's id is in no synced file, and outlives the loss of local storage", async () => {
  const { folder, device, phone } = await phoneWith();
  const id = phone.engine.adapters.deviceId();
  await phone.close();
  device.localStorage.clear();

  expect((await device.open()).engine.adapters.deviceId()).toBe(id);
  expect(readdirSync(folder.file(".notewell/local")).sort()).toEqual([".gitignore", id]);
});

describe("a private place stays private", () => {
  const SECRET = "The biopsy results came back on a rainy Thursday.\n";
  const FILES = {
    ...NOTES,
    "Journal/may.md": SECRET,
    "Journal/june.md": "A second and quite different entry.\n",
    "Loan.md": "We owe the bank for the biopsy.\n",
    ".notewell/config.yaml": "privateFolders: [Journal, Loan]\n",
  };
  const shown = async (phone) => {
    const view = phone.engine.kernel.openView();
    await view.followPrivate();
    return (await phone.engine.index.paths()).filter((path) => !view.policy.isPrivate(path)).sort();
  };

  test("when Obsidian renames it, even if it is rewritten at once, and the settings then say so", async () => {
    const { folder, phone } = await phoneWith(FILES);
    await shown(phone);
    folder.rename("Journal", "Diary");
    folder.rename("Loan.md", "Debt.md");
    folder.write("Debt.md", "Other words.\n");
    await phone.reindex();

    expect(await shown(phone)).toEqual(["kettle.md", "tea.md"]);
    await phone.commitEdits();
    expect(folder.read(".notewell/config.yaml")).toMatch(/Diary.*Debt|Debt.*Diary/);
  });

  test("when it moves while the app is closed", async () => {
    const { folder, device, phone } = await phoneWith(FILES);
    await shown(phone);
    await phone.close();
    folder.rename("Journal", "Diary");
    folder.rename("Loan.md", "Debt.md");

    expect(await shown(await device.open())).toEqual(["kettle.md", "tea.md"]);
  });

  test("when the settings file is deleted", async () => {
    const { folder, device, phone } = await phoneWith(FILES);
    await phone.close();
    folder.remove(".notewell/config.yaml");

    expect(await shown(await device.open())).toEqual(["kettle.md", "tea.md"]);
  });
});

describe("a vault that another program carries", () => {
  test.each([
    ["obsidian-git", { ".obsidian/community-plugins.json": '["obsidian-git"]' }, {}],
    ["obsidian-sync", { ".obsidian/core-plugins.json": '{"sync": true}' }, {}],
    ["icloud", {}, { location: "/var/mobile/Library/Mobile Documents/iCloud~md~obsidian/Documents/v" }],
    ["git", { ".git/HEAD": "ref: refs/heads/main\n" }, {}],
  ])(
    "by %s gets no set-up files, sync or runner, and a capture can still be undone",
    async (carrier, files, options) => {
      const { folder, phone } = await phoneWith({ ...NOTES, ...files }, {}, options);

      expect(phone.vault.carrier).toBe(carrier);
      expect(["Notewell", ".gitignore", ".notewell/config.yaml"].filter(folder.exists)).toEqual([]);
      expect((await phone.status()).sync).toMatchObject({
        state: "off",
        reason: expect.stringContaining("another program"),
        runner: { isThisDevice: false },
      });
      await phone.undo({ id: (await phone.capture({ text: "Gyokuro is shaded." })).change });
      expect([notesHolding(folder, "Gyokuro"), await summaries(phone, { path: "tea.md" })]).toEqual([[], []]);
      if (carrier === "git") expect(readdirSync(folder.file(".git"))).toEqual(["HEAD"]);
    },
  );

  test("sends no note to a model until the private folders are confirmed on this device", async () => {
    const { device, phone } = await phoneWith({ ...NOTES, ".obsidian/core-plugins.json": '{"sync": true}' });
    const [server, question] = [await modelServer(), "What water does sencha want?"];
    await phone.device.connectModel({ api: "anthropic", baseUrl: server.url, key: KEY });
    const sent = () => server.requests.filter(({ prompt }) => prompt.includes("cool water"));

    expect(JSON.stringify(await phone.ask({ question }).catch(String))).toContain("which folders are private");
    expect(sent()).toEqual([]);
    await phone.close();

    await (await device.open({ confirmsPrivateFolders: true })).ask({ question }).catch(() => undefined);
    expect(sent()).not.toEqual([]);
  });

  test("is set up and committed whole once the user has Notewell sync it", async () => {
    const { folder, device, phone } = await phoneWith({ ...NOTES, ".git/HEAD": "ref: refs/heads/main\n" });
    await phone.close();

    const later = await device.open({ syncsAnyway: true });

    expect([folder.exists(MEMORY), (await summaries(later, { path: "tea.md" })).length]).toEqual([true, 1]);
  });
});

test("without history, the user's notes are not committed, and sync says why it is off", async () => {
  const { folder, phone } = await phoneWith(NOTES, { history: false });

  expect([folder.exists(MEMORY), await summaries(phone, { path: "tea.md" })]).toEqual([true, []]);
  expect((await phone.status()).sync).toMatchObject({ state: "off", reason: expect.stringContaining("history") });
});
