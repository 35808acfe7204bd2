import { mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { keepPluginCurrent } from "../../../daemon/features/vault/node/install-plugin.js";
import { readInboxRequest, writeInboxRequest } from "../../../daemon/core/capture/inbox-request.js";
import { sha256 } from "../../../daemon/node/disk/files.js";
import { VaultFolder } from "../../../daemon/node/disk/vault-folder.js";
import { HAND_WRITTEN, learningVault } from "../../support/learning.js";
import { folderWith, notesIn, vaultWith } from "../../support/vault.js";

const PLUGIN = ".obsidian/plugins/notewell";
const BREW = "Notewell/Skills/brew/SKILL.md";
const ERRAND = "Notewell/Inbox/errand.md";

describe("installing", () => {
  test("init puts the release files in Obsidian's folder, whatever its name, and changes nothing else there", async () => {
    const folder = folderWith({ ".config/app.json": "{}", ".config/plugins/notewell/data.json": "{}" });
    expect((await folder.init()).plugin).toEqual({ state: "installed", folder: ".config/plugins/notewell" });
    expect(readdirSync(folder.file(".config")).sort()).toEqual(["app.json", "plugins"]);
    expect(readdirSync(folder.file(".config/plugins/notewell")).sort()).toEqual([
      "data.json",
      "main.js",
      "manifest.json",
      "styles.css",
    ]);
    expect(folder.read(".config/plugins/notewell/main.js")).toBe(readFileSync("dist/plugin/main.js", "utf8"));
    expect((await folder.init()).plugin.state).toBe("current");
  });

  test("a start gives a fresh clone the plugin, but neither brings back a removed one nor replaces a newer", () => {
    const folder = folderWith();
    const startAfterUpgrade = () => {
      folder.write(".notewell/cache/plugin-build", "an earlier build");
      return keepPluginCurrent(new VaultFolder(folder.root))?.state;
    };
    expect(keepPluginCurrent(new VaultFolder(folder.root)).state).toBe("installed");
    folder.write(`${PLUGIN}/main.js`, "old");
    folder.write(
      ".notewell/cache/plugin-files.json",
      JSON.stringify(
        ["main.js", "styles.css", "manifest.json"].map((name) => sha256(folder.read(`${PLUGIN}/${name}`))),
      ),
    );
    expect(startAfterUpgrade()).toBe("installed");
    folder.write(`${PLUGIN}/manifest.json`, '{"version": "99.0.0"}');
    expect(startAfterUpgrade()).toBe("newer");
    folder.remove(PLUGIN);
    expect(startAfterUpgrade()).toBeUndefined();
  });

  test("a plugin that the user installed is never replaced, but the one that the first release wrote is", async () => {
    const files = { [`${PLUGIN}/main.js`]: "theirs", [`${PLUGIN}/manifest.json`]: '{"version": "0.0.1"}' };
    const [byHand, released] = [folderWith(files), folderWith({ ...files, ".notewell/cache/plugin-build": "first" })];

    for (let run = 0; run < 2; run++) expect((await byHand.init()).plugin.state).toBe("yours");
    expect(byHand.read(`${PLUGIN}/main.js`)).toBe("theirs");
    expect(keepPluginCurrent(new VaultFolder(released.root)).state).toBe("installed");

    released.write(`${PLUGIN}/main.js`, "updated by Obsidian");
    expect((await released.init()).plugin.state).toBe("yours");
    expect(released.read(`${PLUGIN}/main.js`)).toBe("updated by Obsidian");
  });

  test("nothing is written through a linked Obsidian folder, and init says what to do", async () => {
    const folder = folderWith();
    mkdirSync(join(folder.base, "shared"));
    symlinkSync(join(folder.base, "shared"), folder.file(".obsidian"), "junction");
    expect((await folder.init()).plugin.problem).toMatch(/symbolic link.*Copy the files/);
    expect(readdirSync(join(folder.base, "shared"))).toEqual([]);
  });
});

describe("unsaved text", () => {
  const MEMORY = "Notewell/Memory/MEMORY.md";

  test("a change waits for the editor's save, and then builds on it", async () => {
    const vault = await vaultWith();
    await vault.unsaved({ editor: "one", paths: [MEMORY] });
    expect(await vault.remember({ text: "Deploys go out on Tuesdays" })).toMatchObject({
      state: "waiting",
      message: expect.stringContaining("MEMORY.md has unsaved text"),
    });
    expect((await vault.remember({ text: "I like tea", user: true })).state).toBe("committed");
    vault.write(MEMORY, "- Typed by hand\n");
    await vault.unsaved({ editor: "one", paths: [] });
    await vault.commitEdits();
    expect(vault.read(MEMORY)).toMatch(/^- Typed by hand\n- Deploys go out on Tuesdays/);
  });

  test("an editor that has gone silent holds nothing up", async () => {
    const vault = await vaultWith();
    await vault.unsaved({ editor: "one", paths: [MEMORY] });
    vault.clock.skipDays(1);
    expect((await vault.remember({ text: "Deploys go out on Tuesdays" })).state).toBe("committed");
  });
});

describe("errands in the Inbox", () => {
  test("any name and words come back as they were written", () => {
    const text = fc
      .string({ unit: fc.constantFrom("a", "茶", "---", "\n", ": ", '"', "#", " ") })
      .map((each) => each.trim());
    fc.assert(
      fc.property(fc.constantFrom("brew", "123", "true", "a: b", "泡茶 #1"), text, (skill, comment) => {
        const errand = { kind: "feedback", skill, version: "0123", outcome: "failed", text: comment };
        expect(readInboxRequest(writeInboxRequest(errand, new Date(0)))).toEqual({ ...errand, date: new Date(0) });
      }),
    );
  });

  test("feedback counts once, against the wording it was given on, and leads to a change", async () => {
    const vault = await learningVault({ [BREW]: HAND_WRITTEN });
    const { version } = await vault.skillNamed("brew");
    vault.write(BREW, HAND_WRITTEN.replace("80", "75"));
    const feedback = { kind: "feedback", skill: "brew", version, outcome: "failed", text: "Warm the pot first." };
    vault.write(ERRAND, `\uFEFF${writeInboxRequest(feedback, new Date(2031, 4, 3)).replaceAll("\n", "\r\n")}`);
    await vault.learn({});
    await vault.learn({});
    const { versions } = await vault["skill/history"]({ name: "brew" });
    expect(versions.map(({ failed }) => failed)).toEqual([1, 0]);
    expect((await vault.review({})).proposals).toMatchObject([
      { diff: expect.stringContaining("+- Warm the pot first.") },
    ]);
    expect([vault.exists(ERRAND), vault.git("status", "--porcelain")]).toEqual([false, ""]);
  });

  test("an undone errand stays undone", async () => {
    const vault = await learningVault({
      [ERRAND]: writeInboxRequest({ kind: "remember", text: "Oolong wants milk." }, new Date()),
    });
    await vault.learn({});
    await vault.undo({ id: (await vault.log({})).changes[0].id });
    await vault.learn({});
    expect([vault.memory().includes("milk"), vault.exists(ERRAND)]).toEqual([false, false]);
  });

  test("late feedback does not bring an archived skill back", async () => {
    const vault = await learningVault({ [BREW]: HAND_WRITTEN });
    await vault["skill/archive"]({ name: "brew" });
    vault.write(
      ERRAND,
      writeInboxRequest({ kind: "feedback", skill: "brew", outcome: "failed", text: "" }, new Date()),
    );
    await vault.learn({});
    expect(await vault["skill/show"]({ name: "brew" })).toMatchObject({ state: "archived", failed: 1 });
  });

  test("a capture that reads like a chat stays a thought", async () => {
    const vault = await learningVault();
    const text = "User: what is it\nAssistant: a thing\n";
    const { paths } = await vault.capture({ text });
    await vault.learn({});
    expect([vault.conversations(), vault.read(paths[0]).endsWith(text)]).toEqual([[], true]);
  });

  test("a memory links to its note only if the words stand there", async () => {
    const vault = await learningVault({ "Tea.md": "Oolong wants\ncooler water." });
    vault.write(
      ERRAND,
      writeInboxRequest({ kind: "remember", source: "Tea.md", text: "Oolong wants cooler water." }, new Date()),
    );
    await vault.learn({});
    await vault.remember({ text: "Oolong wants milk.", source: "Tea.md" });
    expect(vault.memory()).toMatch(
      /cooler water\. \(2031-05-04, \[\[Tea\]\]\).*\n.*milk\. \(2031-05-04, told directly\)/,
    );
    expect(vault.exists(ERRAND)).toBe(false);
  });

  test.each([
    ["notewell: feedback\nskill: gone\noutcome: failed", /no skill "gone"/],
    ["notewell: feedback\nskill: brew\noutcome: great", /neither worked nor failed/],
    ["notewell: remember\nsource: ../outside.md", /outside the vault/],
  ])("one that cannot be carried out stays, and is named: %s", async (properties, reason) => {
    const note = `---\n${properties}\n---\nSome words #tea\n`;
    const vault = await learningVault({ [BREW]: HAND_WRITTEN, [ERRAND]: note });
    expect((await vault.learn({})).skipped).toEqual([{ path: ERRAND, reason: expect.stringMatching(reason) }]);
    expect(vault.read(ERRAND)).toBe(note);
  });
});

test("recall says how well it matched, and explains itself in Chinese if asked", async () => {
  const { recall } = notesIn({ "Tea.md": "Oolong wants cooler water.", "Bread.md": "Flour and salt." });
  expect(await recall({ query: "oolong", language: "zh" })).toMatchObject({
    match: "clear",
    results: [{ why: [{ detail: "含有“oolong”" }] }],
  });
  expect((await recall({ query: "zebra crossing" })).match).toBe("none");
  const passing =
    "I met a neighbour at noon, bought stamps, shoelaces and bread, then walked home along the canal in heavy rain.";
  expect((await recall({ query: passing, draft: true })).match).toBe("none");
  expect((await recall({ query: "oolong harvest" })).match).toBe("loose");
});
