import { expect, test } from "vitest";
import { appDevice } from "../../support/app-device.js";
import { folderWith } from "../../support/vault.js";

const NOTES = {
  "tea.md": "Sencha wants cool water. See [[kettle]].\n",
  "kettle.md": "The kettle holds its heat.\n",
  "Drafts/sencha.md": "A draft on sencha.\n",
  "Days/04.05.2030.md": "Bought a teapot.\n",
  ".obsidian/app.json": JSON.stringify({ userIgnoreFilters: ["Drafts/"] }),
  ".obsidian/daily-notes.json": JSON.stringify({ folder: "Days", format: "DD.MM.YYYY" }),
};

test("before the set-up, a vault is searched by Obsidian's own rules, and nothing is written to it", async () => {
  const phone = await appDevice(folderWith(NOTES)).openForSearch();

  expect(await phone.paths("sencha", { routes: ["keyword"] })).toEqual(["tea.md"]);
  expect((await phone.recall({ query: "teapot" })).results[0].date).toBe("2030-05-04");
  expect((await phone.links({ path: "kettle.md" })).backlinks).toEqual(["tea.md"]);
  expect(await phone.ask({ question: "What water does sencha want?" })).toMatchObject({ state: "no-model" });
  expect(await phone.status()).toMatchObject({ notes: 3, warnings: [], skipped: [] });
  expect(phone.disk.writes).toBe(0);
});

test("the index follows a changed note, and a change to the excluded files", async () => {
  const folder = folderWith(NOTES);
  const phone = await appDevice(folder).openForSearch();
  await phone.status();

  folder.write("kettle.md", "Descale with citric acid.\n");
  folder.write(".obsidian/app.json", "{}");
  await phone.reindex("kettle.md");

  expect(await phone.paths("citric", { routes: ["keyword"] })).toEqual(["kettle.md"]);
  expect(await phone.paths("draft", { routes: ["keyword"] })).toEqual(["Drafts/sencha.md"]);
});

test("invalid settings are reported, and do not stop the search", async () => {
  const phone = await appDevice(folderWith({ ...NOTES, ".notewell/config.yaml": "folder: [" })).openForSearch();

  expect(await phone.paths("kettle")).toContain("kettle.md");
  expect((await phone.status()).warnings).toMatchObject([{ path: ".notewell/config.yaml" }]);
});
