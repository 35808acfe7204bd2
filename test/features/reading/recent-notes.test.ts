import { expect, test } from "vitest";
import { daysBefore } from "../../../daemon/core/notes/dates.js";
import { calls, connected, says } from "../../support/model-server.js";
import { writerWith } from "../../support/writer.js";

const RYE = "Rye dough ferments quickly, so the starter should be cool. The bowl should stay covered overnight.";
const SPELT = "Spelt tears if it is kneaded for long, and a few gentle folds give a much better loaf.";
const KILN = "The kiln must cool for a whole day and a night before anybody opens its door to look inside.";
const TEA = "乌龙茶要用稍凉一点的水来泡，第一泡很快倒掉，第二泡才最好喝。";

/** What the brief's prompt says of each note, with no model connected. */
async function briefOf(vault) {
  const { text } = await vault.open()["skill/run"]({ name: "weekly-brief" });
  const notes = text.matchAll(/<note path="([^"]+)"[^>]* change="(\w+)">([^]*?)<\/note>/g);
  return Object.fromEntries([...notes].map(([, path, change, words]) => [path, `${change}: ${words.trim()}`]));
}

test("the brief gets the sentences of this week, committed or not, and none of the old ones", async () => {
  const vault = await writerWith({ "Rye.md": `${RYE}\n`, "茶.md": `${TEA}\n`, "Kiln.md": `${KILN}\n` });
  vault.commit(20, { "Kiln.md": `${KILN}\n\nCones bend before the dial moves.\n` });
  vault.commit(3, { "Rye.md": `${RYE} Caraway hides a sour crumb.\n`, "Oats.md": "Oats want salt.\n" });
  vault.rename("Oats.md", "Porridge.md");
  vault.commit(2);
  vault.write("茶.md", `\ufeff${TEA}\r\n\r\n## 白茶\r\n\r\n老白茶可以煮着喝。`);
  vault.write("Clippings/Flour.md", "---\nsource: https://example.com/flour\n---\nMills grind slowly.\n");

  expect(await briefOf(vault)).toEqual({
    "Rye.md": "added: … Caraway hides a sour crumb.",
    "Porridge.md": "new: Oats want salt.",
    "茶.md": "added: ## 白茶\n老白茶可以煮着喝。",
    "Clippings/Flour.md": "kept: Mills grind slowly.",
  });
});

test("a rename, a reflow, a typo, a moved paragraph, a template and an import are not writing", async () => {
  const vault = await writerWith({ "Rye.md": `${RYE}\n\n${SPELT}\n`, "Kiln.md": `${KILN}\n`, "茶.md": `${TEA}\n` });
  vault.rename("Kiln.md", "Firing.md");
  vault.commit(4, { "Firing.md": `${KILN.replace("night before", "night\nbefore").replace("look", "peer")}\n` });
  vault.commit(3, { "Rye.md": `${RYE} #bread\n`, "Spelt.md": `${SPELT}\n` });
  vault.commit(3, Object.fromEntries([1, 2, 3].map((day) => [`Day ${day}.md`, "What went well today?\n"])));
  const stamp = `---\ncreated: ${daysBefore(new Date(), 2)}\n---\n`;
  const imported = Array.from({ length: 25 }, (_, at) => [`Old/${at}.md`, `${stamp}Recipe ${at} is here.\n`]);
  vault.commit(2, Object.fromEntries(imported));
  vault.commit(1, { "Old/3.md": `${stamp}Recipe 3 is here.\n\nIt needs far more butter.\n` });
  vault.remove("茶.md");
  vault.write("乌龙.md", `${TEA.replace("稍凉", "略凉")}\n`);

  expect(await briefOf(vault)).toEqual({ "Old/3.md": "added: It needs far more butter." });
});

test("of an old vault's first commit, only the notes that are dated this week count", async () => {
  const daily = `${daysBefore(new Date(), 2)}.md`;
  const vault = await writerWith({ "Rye.md": `${RYE}\n`, [daily]: `${SPELT}\n` }, { firstCommitDaysAgo: 0 });

  expect(await briefOf(vault)).toEqual({ [daily]: `new: ${SPELT}` });
});

test("a model gets the week's writing, but nothing of private notes or of notes kept out of git", async () => {
  const vault = await writerWith({ "Rye.md": `${RYE}\n`, "Diary/Dr. Quill.md": "Old.\n", ".gitignore": "Local/\n" });
  vault.write(".notewell/config.yaml", "format: 1\nprivateFolders: [Diary]\n");
  vault.write("Diary/Dr. Quill.md", "Old.\n\nThe biopsy came back today.\n");
  vault.write(`Local/${daysBefore(new Date(), 1)}.md`, "The salary talks went badly.\n");
  vault.write("Rye.md", `${RYE}\n\nI baked one for [[Dr. Quill]] on Monday.\n`);
  const opened = { ...vault, ...vault.open() };
  const model = await connected(opened);
  model.reply(calls(["recent_notes", {}]), says("Done."));

  await opened["skill/run"]({ name: "weekly-brief" });

  const { prompt } = model.requests[1];
  expect(prompt).toContain("I baked one for (a private note) on Monday.");
  expect(prompt).not.toMatch(/Quill|biopsy|salary|ferments/);
});
