import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { localDate } from "../../../daemon/core/notes/dates.js";
import { folderWith } from "../../support/vault.js";

const today = localDate(new Date());
const noon = (day) => new Date(`${day}T12:00`);

const RYE = "Rye dough ferments quickly, so the starter should be cool and the bowl should stay covered overnight.";
const SPELT = "Spelt tears if it is kneaded for long, and a few gentle folds give a much better loaf.";
const TEA = "乌龙茶要用稍凉一点的水来泡，第一泡很快倒掉，第二泡才最好喝。";
const sections = (...texts) => texts.map((text, at) => `## Part ${at}\n\n${text}\n`).join("\n");

/** Each question is asked as one command would, with what the last one saved. */
function writer(files = {}) {
  const folder = folderWith(files);
  const recall = async (query, options = {}) => {
    const opened = folder.open();
    const { results } = await opened.recall({ query, routes: ["keyword"], ...options });
    await opened.close();
    return results;
  };
  return {
    ...folder,
    recall,
    dateOf: async (query, options) => (await recall(query, options))[0]?.date,
    savedOn: (day, path) => utimesSync(folder.file(path), noon(day), noon(day)),
    /** The files keep today's time, as in a fresh clone. */
    commitOn(day, changed = {}) {
      if (!folder.exists(".git")) folder.git("init", "-b", "main");
      for (const [path, text] of Object.entries(changed)) folder.write(path, text);
      folder.git("add", "-A");
      folder.git("commit", "-m", "Write", `--date=${day}T12:00`);
    },
  };
}

describe("daily notes", () => {
  const settings = (format, folder = "Journal") => ({
    ".obsidian/daily-notes.json": JSON.stringify({ folder, format }),
  });

  test.each([
    ["DD-MM-YYYY", "04-03-2025"],
    ["YYYY-DD-MM", "2025-04-03"],
    ["YYYY/MM/DD", "2025/03/04"],
    ["YY年M月D日 dddd", "25年3月4日 星期二"],
    ["YYYY/MMMM/Do, dddd", "2025/March/4th, Tuesday"],
    ["gggg/[Week] ww/DD.MM.YY", "Moved/04.03.25"],
  ])("the format %s dates %s", async (format, name) => {
    const vault = writer({ ...settings(format), [`Journal/${name}.md`]: RYE });

    expect(await vault.dateOf("rye")).toBe("2025-03-04");
  });

  test.each([
    ["outside the folder", settings("DD-MM-YYYY", "Diary"), "04-03-2025"],
    ["with no year", settings("DD-MM"), "04-03"],
    ["of a day that does not exist", settings("DD-MM-YYYY"), "31-02-2025"],
    ["under broken settings", { ".obsidian/daily-notes.json": "{" }, "04-03-2025"],
  ])("a name %s dates nothing", async (_, files, name) => {
    expect(await writer({ ...files, [`Journal/${name}.md`]: RYE }).dateOf("rye")).toBe(today);
  });

  test("a daily note that has not been edited counts as unchanged", async () => {
    const vault = writer({ ...settings("DD-MM-YYYY"), "Journal/04-03-2025.md": RYE });
    vault.savedOn("2025-09-09", "Journal/04-03-2025.md");
    const { index } = vault.open().engine;
    await index.ready();

    expect(await index.isUnchanged("Journal/04-03-2025.md")).toBe(true);
  });

  test("a new format applies to an index that was built under the old one", async () => {
    const vault = writer({ ...settings("DD-MM-YYYY"), "Journal/04-03-2025.md": RYE });
    vault.savedOn("2025-09-09", "Journal/04-03-2025.md");
    expect(await vault.dateOf("rye")).toBe("2025-03-04");

    const periodic = { daily: { enabled: true, folder: "/Journal/", format: "MM-DD-YYYY" } };
    vault.write(".obsidian/plugins/periodic-notes/data.json", `\uFEFF${JSON.stringify(periodic)}\r\n`);
    expect(await vault.dateOf("rye")).toBe("2025-04-03");

    vault.remove(".obsidian");
    expect(await vault.dateOf("rye")).toBe("2025-09-09");
  });
});

describe("a note with no date of its own", () => {
  test("is as old as its first commit, through moves that are committed or not", async () => {
    const vault = writer();
    vault.commitOn("2020-01-10", { "面包.md": RYE });
    expect(await vault.dateOf("rye")).toBe("2020-01-10");

    vault.rename("面包.md", "Bread.md");
    expect(await vault.dateOf("rye")).toBe("2020-01-10");
    vault.commitOn("2022-01-10");
    vault.remove("Bread.md");
    vault.commitOn("2023-01-10");
    vault.commitOn("2023-01-11", { "Kitchen/Loaves.md": RYE });
    expect(await vault.dateOf("rye")).toBe("2020-01-10");

    vault.remove(".git/notewell");
    expect(await vault.dateOf("rye")).toBe("2020-01-10");
  });

  test("is new if it only takes the name of a deleted one", async () => {
    const vault = writer();
    vault.commitOn("2020-01-10", { "Untitled.md": RYE });
    vault.remove("Untitled.md");
    vault.commitOn("2021-01-10");
    vault.commitOn("2022-01-10", { "Untitled.md": SPELT });

    expect(await vault.dateOf("spelt")).toBe("2022-01-10");
  });

  test("keeps the time that its file had when the vault was adopted", async () => {
    const vault = writer({ "Bread.md": sections(RYE) });
    vault.savedOn("2019-06-01", "Bread.md");
    await vault.init();
    vault.write("Bread.md", sections(RYE, SPELT));

    expect([await vault.dateOf("rye"), await vault.dateOf("spelt")]).toEqual(["2019-06-01", today]);
    vault.commitOn(today);
    vault.remove(".notewell/cache");
    expect([await vault.dateOf("rye"), await vault.dateOf("spelt")]).toEqual(["2019-06-01", today]);
  });

  test.each([
    ["shallow", "--depth=1", "2022-01-10", ["--unshallow"]],
    ["partial", "--filter=blob:none", "2020-01-10", []],
  ])("is dated by what a %s clone has, and nothing is fetched", async (_, option, day, deepen) => {
    const [origin, clone] = [writer(), writer()];
    origin.commitOn("2020-01-10", { "Bread.md": sections(RYE), "Old.md": TEA });
    origin.remove("Old.md");
    origin.commitOn("2022-01-10", { "Bread.md": sections(RYE, SPELT), "New.md": "Other words." });
    origin.git("config", "uploadpack.allowFilter", "true");
    clone.git("clone", option, pathToFileURL(origin.root).href, ".");
    const objects = clone.git("count-objects", "-v");

    expect(await clone.dateOf("rye")).toBe(day);
    expect(clone.git("count-objects", "-v")).toBe(objects);
    clone.git("fetch", ...deepen);
    expect(await clone.dateOf("rye")).toBe("2020-01-10");
  });

  test("is dated in a vault that is one folder of a repository", async () => {
    const vault = writer({ "Bread.md": sections(RYE) });
    execFileSync("git", ["init"], { cwd: vault.base, env: vault.env, stdio: "pipe" });
    delete vault.env.GIT_CEILING_DIRECTORIES;
    vault.git("add", ".");
    vault.git("commit", "-m", "Write", "--date=2020-01-10T12:00");
    vault.write("Bread.md", sections(RYE, SPELT));

    expect([await vault.dateOf("rye"), await vault.dateOf("spelt")]).toEqual(["2020-01-10", today]);
  });
});

describe("a paragraph", () => {
  test.each([
    ["no date", "", "2020-01-10"],
    ["a date of its own", "---\ncreated: 2018-02-02\n---\n", "2018-02-02"],
  ])("is as old as the edit that added it to a note with %s", async (_, head, first) => {
    const vault = writer();
    vault.commitOn("2020-01-10", { "Bread.md": head + sections(RYE) });
    vault.commitOn("2024-03-05", { "Bread.md": head + sections(SPELT, RYE) });
    vault.write("Bread.md", head + sections(SPELT, TEA, RYE));
    const found = async (query, options) => (await vault.recall(query, options)).map(({ text, date }) => [text, date]);

    expect(await found("rye", { until: "2023-12-31" })).toEqual([[RYE, first]]);
    expect(await found("spelt", { since: "2024-03-01", until: "2024-03-31" })).toEqual([[SPELT, "2024-03-05"]]);
    expect(await found("乌龙茶", { since: today })).toEqual([[TEA, today]]);
    expect([await found("rye", { since: "2024-01-01" }), await found("spelt", { until: "2023-12-31" })]).toEqual([
      [],
      [],
    ]);
  });

  test("that shares a passage with an older one is found under either day", async () => {
    const vault = writer();
    vault.commitOn("2020-01-10", { "Bread.md": RYE });
    vault.commitOn("2024-03-05", { "Bread.md": `${RYE}\n\n${SPELT}` });

    expect(await vault.dateOf("spelt")).toBe("2024-03-05");
    expect(await vault.dateOf("rye", { until: "2020-12-31" })).toBe("2020-01-10");
    expect(await vault.dateOf("rye", { since: "2021-01-01", until: "2023-12-31" })).toBeUndefined();
  });

  test("from last week comes first in a question about last week, before older notes and imported ones", async () => {
    const vault = writer({ "Imported.md": `Dough from long ago. ${SPELT}` });
    const shaping = "Shape the dough on a wet board, and then leave it alone for a while before the oven.";
    vault.commitOn("2020-01-10", { "Bread.md": sections(RYE) });
    vault.commitOn("2024-03-05", { "Bread.md": sections(RYE, shaping) });
    vault.commitOn(
      "2024-03-06",
      Object.fromEntries(Array.from({ length: 30 }, (_, at) => [`${at}.md`, `Import ${at}`])),
    );
    vault.clock.now = noon("2024-03-13");

    for (const question of ["what did I write last week?", "dough last week"]) {
      expect((await vault.recall(question))[0]).toMatchObject({ text: shaping, date: "2024-03-05" });
    }
  });

  test.each([
    ["a typo fix", RYE.replace("quickly", "quikcly"), RYE],
    ["a typo fix in Chinese", `rye ${TEA.replace("稍凉", "少量")}`, `rye ${TEA}`],
    ["reflowing", RYE, RYE.replace(/(.{30,}?) /g, "$1\n")],
    ["joining lines", RYE.replace(/(.{30,}?) /g, "$1\n"), RYE],
    ["other line endings", `${RYE}\n${SPELT}\n`, `\uFEFF${RYE}\r\n${SPELT}\r\n`],
    ["a renamed link", "Rye: [[Flour]]", "Rye: [[Kinds of flour and their uses]]"],
    ["a tick, a tag and a block id", "- [ ] Buy rye", "- [x] Buy **rye** #shopping ^a1b2c3"],
    ["a new property", RYE, `---\nmodified: today\n---\n${RYE}`],
  ])("keeps its age through %s", async (_, before, after) => {
    const vault = writer();
    vault.commitOn("2020-01-10", { "Bread.md": "" });
    vault.commitOn("2021-01-10", { "Bread.md": before });
    vault.write("Bread.md", after);
    expect(await vault.dateOf("rye")).toBe("2021-01-10");

    vault.commitOn("2024-03-05");
    expect(await vault.dateOf("rye")).toBe("2021-01-10");
  });

  test("keeps the day in its heading if it is a highlight", async () => {
    const [vault, book] = [writer(), "Notewell/Books/Bread.md"];
    vault.commitOn("2020-01-10", { [book]: `## 2015-05-05\n\n> ${RYE}\n` });
    expect(await vault.dateOf("rye")).toBe("2015-05-05");

    vault.commitOn("2022-01-10", { [book]: `${vault.read(book)}\n## 2016-06-06\n\n> ${SPELT}\n` });
    expect(await vault.dateOf("spelt", { until: "2016-12-31" })).toBe("2016-06-06");
  });

  test("is new once it is rewritten, and old again if that is undone", async () => {
    const vault = writer();
    vault.commitOn("2020-01-10", { "Bread.md": RYE });
    vault.commitOn("2022-01-10", { "Bread.md": "Rye dough is sticky, so wet your hands before you touch it." });
    expect(await vault.dateOf("rye")).toBe("2022-01-10");

    vault.commitOn("2023-01-10", { "Bread.md": RYE });
    expect(await vault.dateOf("rye")).toBe("2020-01-10");
  });

  test("belongs to its daily note if it was written the next morning, or when the note was made", async () => {
    const vault = writer();
    vault.commitOn("2024-03-04", { "2024-03-04.md": sections(RYE) });
    vault.commitOn("2024-03-05", { "2024-03-04.md": sections(RYE, SPELT) });
    vault.commitOn("2024-03-09", { "2024-03-01.md": "" });
    vault.commitOn("2024-03-09", { "2024-03-01.md": TEA });

    expect([await vault.dateOf("spelt"), await vault.dateOf("乌龙茶")]).toEqual(["2024-03-04", "2024-03-01"]);
  });

  test.each(["merge", "rebase"])("keeps its day through a %s of two devices' edits", async (command) => {
    const vault = writer();
    vault.commitOn("2020-01-10", { "Bread.md": `# A\n\n# B\n\n${RYE}\n\n# C\n` });
    vault.git("branch", "phone");
    vault.commitOn("2022-01-10", { "Bread.md": `# A\n\n${SPELT}\n\n# B\n\n${RYE}\n\n# C\n` });
    await vault.recall("rye");
    vault.git("switch", "phone");
    vault.commitOn("2023-01-10", { "Bread.md": `# A\n\n# B\n\n${RYE}\n\n# C\n\n${TEA}\n` });
    vault.git("switch", "main");
    vault.git(command, "phone");

    const dates = [await vault.dateOf("rye"), await vault.dateOf("spelt"), await vault.dateOf("乌龙茶")];
    expect(dates).toEqual(["2020-01-10", "2022-01-10", "2023-01-10"]);
  });

  test("is dated among hundreds of notes, and again while the same engine runs", async () => {
    const vault = writer(Object.fromEntries(Array.from({ length: 250 }, (_, at) => [`${at}.md`, `Note ${at}`])));
    vault.commitOn("2020-01-10", { "Bread.md": sections(RYE) });
    vault.write("Bread.md", sections(RYE, SPELT));
    const opened = vault.open();
    const dateOf = async (query) => (await opened.recall({ query })).results[0].date;
    expect([await dateOf("rye"), await dateOf("spelt")]).toEqual(["2020-01-10", today]);

    vault.commitOn("2024-03-05");
    // So many small edits make the index merge its segments.
    for (let edit = 0; edit < 8; edit++) {
      vault.write(`${edit}.md`, "Changed");
      await opened.reindex(`${edit}.md`);
    }
    expect([await dateOf("rye"), await dateOf("spelt")]).toEqual(["2020-01-10", "2024-03-05"]);
  });
});

test("what is saved holds no words, and is worked out again if it is damaged", async () => {
  const vault = writer();
  vault.commitOn("2020-01-10", { "Bread.md": RYE });
  vault.commitOn("2024-03-05", { "Bread.md": SPELT });
  await vault.recall("spelt");
  const folder = vault.file(".git/notewell/vault");
  const file = join(
    folder,
    readdirSync(folder).find((name) => name.startsWith("ages")),
  );
  const saved = readFileSync(file, "latin1");
  expect(saved).not.toMatch(/ferments|kneaded|Bread/);

  writeFileSync(file, saved.slice(0, -9), "latin1");
  expect(await vault.dateOf("spelt")).toBe("2024-03-05");
});

test("recall still answers if history is damaged, and says that its dates are in doubt", async () => {
  const vault = writer();
  vault.commitOn("2020-01-10", { "Bread.md": RYE, ".notewell/config.yaml": "format: 1\n" });
  const tree = vault.git("rev-parse", "HEAD^{tree}");
  vault.commitOn("2024-03-05", { "Tea.md": TEA });
  vault.remove(`.git/objects/${tree.slice(0, 2)}/${tree.slice(2)}`);
  const { results, notices } = await vault.open().recall({ query: "rye", routes: ["keyword"] });

  expect(results.map(({ date }) => date)).toEqual([today]);
  expect(notices).toEqual([expect.stringContaining("history could not be read")]);
});
