import { expect, test } from "vitest";
import { withUnderstanding, understandingIn } from "../../../daemon/core/memory/understanding.js";
import { devicesSharing, everythingIn, filesOf } from "../../support/devices.js";
import { vaultWith } from "../../support/vault.js";

const T = "Notewell/Topics";
const indexOf = (topic) => `${T}/${topic}/${topic}.md`;
const thought = (topic, words) => `${topic ? `${T}/${topic}` : "Notewell/Inbox"}/2031-05-04 ${words}.md`;
const edit = (vault, path, change) => vault.write(path, change(vault.read(path)));
const ARTICLE = '---\ndate: 2031-05-04\ntopic: "[[Tea]]"\nnotewell: untrusted\n---\nLeaves age.\n';

async function withTopics(files = {}) {
  const vault = await vaultWith(files);
  await vault.capture({ text: "Oolong", topic: "Tea" });
  await vault.capture({ text: "Espresso", topic: "Coffee" });
  return vault;
}

async function drag(vault, from, to) {
  vault.write(to, "");
  vault.rename(from, to);
  await vault.reindex();
}

test("every spelling leads to one topic, and spellings that exist side by side can be merged", async () => {
  const vault = await vaultWith();
  await vault.capture({ text: "One", topic: "local first" });
  await vault.capture({ text: "Two", topic: "Local_First" });
  await vault.capture({ text: "Three #local-first" });
  await vault.capture({ text: "Pointers", topic: "C" });
  await vault.capture({ text: "Templates", topic: "C++" });
  expect((await vault["topic/list"]({})).topics).toMatchObject([
    { name: "C", sameAs: [] },
    { name: "C++" },
    { name: "local first", thoughts: 3 },
  ]);

  vault.write(indexOf("local-first"), "# local-first\n");
  await vault.reindex();
  expect((await vault.capture({ text: "Four #local-first" })).paths).toContain(indexOf("local-first"));
  expect((await vault["topic/list"]({})).topics[2].sameAs).toEqual(["local-first"]);
  await vault["topic/merge"]({ from: "local-first", into: "local first" });
  expect((await vault["topic/list"]({})).topics.slice(2)).toMatchObject([{ name: "local first", thoughts: 4 }]);
});

test("a rename takes Notewell's links along, leaves the user's, and is undone to the byte", async () => {
  const mine = "See [[Tea]].\n";
  const vault = await withTopics({ "Mine.md": mine, "Old/2031-05-04 Oolong.md": "A namesake.\n" });
  const [oolong, moved] = [thought("Tea", "Oolong 2"), thought("Green tea", "Oolong 2")];
  vault.write(`${T}/Tea/Reading/Mine.md`, ARTICLE);
  vault.write(`${T}/Tea/pot.png`, "\0picture");
  vault.write("Notewell/Memory/Kitchen.md", `- Cool it (2031-05-04, [[${oolong.slice(0, -3)}|source]]) ^m-1\n`);
  edit(vault, indexOf("Tea"), (text) => withUnderstanding(text, [`Leaves age. [[${T}/Tea/Reading/Mine|↗ outside]]`]));
  await vault.commitEdits();
  const [before, commits] = [filesOf(vault), vault.subjects().length];

  const { change, message } = await vault["topic/rename"]({ from: "tea", to: "Green tea" });

  expect(message).toMatch(/1 note that you wrote.*notewell tidy/);
  expect(vault.subjects()).toHaveLength(commits + 1);
  expect(vault.exists(`${T}/Tea`)).toBe(false);
  expect(vault.read("Mine.md")).toBe(mine);
  expect(vault.read(moved)).toBe('---\ndate: 2031-05-04T09:30\ntopic: "[[Green tea]]"\n---\nOolong\n');
  expect((await vault.links({ path: "Kitchen" })).links).toEqual([moved]);
  expect((await vault.links({ path: "Green tea" })).links).toEqual([`${T}/Green tea/Reading/Mine.md`]);
  expect(vault.read(indexOf("Green tea"))).toMatch(/^# Green tea\n/);
  expect(understandingIn(vault.read(indexOf("Green tea"))).isUnedited).toBe(true);

  await vault.undo({ id: change });
  await vault["topic/refresh"]({});
  expect(filesOf(vault)).toEqual(before);
});

test("undoing a rename takes along what the topic has gained since", async () => {
  const vault = await withTopics();
  const { change } = await vault["topic/rename"]({ from: "Tea", to: "Leaves" });
  await vault.capture({ text: "Sencha", topic: "Leaves" });

  await vault.undo({ id: change });

  expect((await vault["topic/refresh"]({})).changes).toEqual([]);
  expect(vault.exists(`${T}/Leaves`)).toBe(false);
  expect(vault.read(thought("Tea", "Sencha"))).toContain('topic: "[[Tea]]"');
  expect(vault.read(indexOf("Tea"))).toMatch(/^# Tea\n[^]*Oolong[^]*Sencha/);
});

test("a merge keeps every word of both topics' notes, and both files of one name", async () => {
  const vault = await withTopics();
  const summed = withUnderstanding(vault.read(indexOf("Tea")), ["Generated."]).replace("Generated.", "Reworded.");
  const written = `---\naliases: [Cha]\n---\n${summed.replace("## Linked", "My view.\n\n## Linked")}\nBelow the list.`;
  vault.write(indexOf("Tea"), `\uFEFF${written.replaceAll("\n", "\r\n")}`);
  edit(vault, indexOf("Coffee"), (text) => withUnderstanding(text, ["Strong. [[2031-05-04 Espresso|↗]]"]));
  for (const topic of ["Tea", "Coffee"]) vault.write(`${T}/${topic}/cup.png`, topic);
  await vault.commitEdits();
  const before = filesOf(vault);

  const { change } = await vault["topic/merge"]({ from: "Tea", into: "Coffee" });

  expect(vault.read(indexOf("Coffee"))).toMatch(
    /Strong[^]*New since this summary: \[\[2031-05-04 Oolong[^]*## From Tea[^]*\[Cha\][^]*Reworded\.[^]*My view\.[^]*Below the list\.\n\n## Linked from\n.*\n\n.*Espresso.*\n.*Oolong.*\n$/,
  );
  expect(["cup", "cup 2"].map((name) => vault.read(`${T}/Coffee/${name}.png`))).toEqual(["Coffee", "Tea"]);
  expect(vault.read(thought("Coffee", "Oolong"))).toContain('topic: "[[Coffee]]"');
  await vault.undo({ id: change });
  expect(filesOf(vault)).toEqual(before);
});

test("a thought moves between topics and to the Inbox, where learning leaves it", async () => {
  const vault = await withTopics();
  await vault.capture({ text: "Sencha #tea" });
  vault.write(`${T}/Tea/Reading/Leaves.md`, ARTICLE);
  await vault.reindex();

  await vault["topic/move"]({ path: thought("Tea", "Oolong"), topic: "coffee" });
  await vault["topic/move"]({ path: "Leaves", topic: "Plants" });
  await vault["topic/move"]({ path: thought("Tea", "Sencha tea"), topic: "Inbox" });
  await vault.learn({});

  expect(vault.read(thought("Coffee", "Oolong"))).toContain('topic: "[[Coffee]]"');
  expect(vault.read(indexOf("Coffee"))).toContain("- [[2031-05-04 Oolong]]");
  expect(vault.read(`${T}/Plants/Reading/Leaves.md`)).toBe(ARTICLE.replace("Tea", "Plants"));
  expect(vault.read(thought("", "Sencha tea"))).toBe("---\ndate: 2031-05-04T09:30\n---\nSencha #tea\n");
  expect(vault.read(indexOf("Tea"))).toBe("# Tea\n\n## Current understanding\n");
});

test("a request that cannot be carried out names the cause and changes nothing", async () => {
  const vault = await withTopics({ "Mine.md": "Mine.\n" });
  const before = filesOf(vault);

  await expect(vault["topic/rename"]({ from: "Cocoa", to: "x" })).rejects.toThrow('no topic "Cocoa"');
  await expect(vault["topic/rename"]({ from: "Tea", to: "COFFEE" })).rejects.toThrow("topic merge");
  await expect(vault["topic/rename"]({ from: "Tea", to: "../" })).rejects.toThrow("../");
  await expect(vault["topic/merge"]({ from: "Tea", into: "tea" })).rejects.toThrow("same topic");
  for (const path of ["Mine.md", indexOf("Tea"), "Nowhere.md"]) {
    await expect(vault["topic/move"]({ path, topic: "Coffee" })).rejects.toThrow("not a captured thought");
  }
  expect(filesOf(vault)).toEqual(before);
});

test("on a disk that ignores letter case, a rename of case alone is refused and loses nothing", async () => {
  const vault = await withTopics();
  const { files } = vault.engine.adapters;
  const read = files.read;
  files.read = (path) => read(path.replaceAll("TEA", "Tea"));
  const before = filesOf(vault);

  await expect(vault["topic/rename"]({ from: "Tea", to: "TEA" })).rejects.toThrow("This disk does not tell");
  expect(filesOf(vault)).toEqual(before);
});

test("dragged notes are followed, also to and from the Inbox, and a property of the user's own stays", async () => {
  const vault = await withTopics();
  const own = "---\ntopic: brewing\n---\nMy words.\n";
  await vault.capture({ text: "Dentist" });
  await vault.capture({ text: "Sencha #tea" });
  await drag(vault, thought("Tea", "Oolong"), thought("Coffee", "Oolong"));
  await drag(vault, thought("Tea", "Sencha tea"), thought("", "Sencha tea"));
  await drag(vault, thought("", "Dentist"), thought("Health", "Dentist"));
  vault.write(`${T}/Coffee/Own.md`, own);
  await vault.reindex();

  await vault.learn({});
  await vault.runJobs();
  await vault.learn({});

  expect(vault.subjects()[0]).toBe("Update the topic of 4 moved notes");
  expect(vault.read(thought("Coffee", "Oolong"))).toContain('topic: "[[Coffee]]"');
  expect(vault.read(thought("Health", "Dentist"))).toContain('topic: "[[Health]]"');
  expect(vault.read(thought("", "Sencha tea"))).not.toContain("topic");
  expect(vault.read(`${T}/Coffee/Own.md`)).toBe(own);
  expect(vault.read(indexOf("Tea"))).not.toContain("[[");
  expect(vault.read(indexOf("Coffee"))).toMatch(/Espresso.*\n.*Oolong.*\n.*Own/);
});

test("two devices follow a drag alike, and neither repeats it once it is undone", async () => {
  const { laptop, desktop, settle } = await devicesSharing();
  await laptop.capture({ text: "Oolong", topic: "Tea" });
  await drag(laptop, thought("Tea", "Oolong"), thought("Drinks", "Oolong"));
  await settle();
  await desktop.reindex();

  for (const device of [laptop, desktop]) await device["topic/refresh"]({});
  expect(filesOf(desktop)).toEqual(filesOf(laptop));
  await settle();
  const { id } = (await laptop.log({})).changes.find(({ action }) => action === "topic-follow");
  await laptop.undo({ id });
  await settle();

  for (const device of [laptop, desktop]) expect((await device.open()["topic/refresh"]({})).changes).toEqual([]);
  expect(desktop.read(thought("Drinks", "Oolong"))).toContain('topic: "[[Tea]]"');
});

test("a private topic stays private through a rename, a merge and their undoing", async () => {
  const vault = await withTopics({ ".notewell/config.yaml": `# Mine\nprivateFolders: [${T}/Tea]\n` });
  const privacy = async () =>
    Object.fromEntries((await vault["topic/list"]({})).topics.map(({ name, isPrivate }) => [name, isPrivate]));

  await vault["topic/rename"]({ from: "Tea", to: "Leaves" });
  expect(await privacy()).toEqual({ Coffee: false, Leaves: true });
  expect(vault.git("show", "HEAD:.notewell/config.yaml")).toMatch(/^# Mine\n.*Leaves/);

  const merge = () => vault["topic/merge"]({ from: "Leaves", into: "Coffee" });
  const first = await merge();
  expect(await privacy()).toEqual({ Coffee: true });
  await vault.undo({ id: first.change });
  expect(await privacy()).toEqual({ Coffee: false, Leaves: true });

  const second = await merge();
  await vault.capture({ text: "Written in private", topic: "Coffee" });
  await vault.undo({ id: second.change });
  expect(await privacy()).toEqual({ Coffee: true, Leaves: true });
});

test("nothing that is kept out of git gets in by a rename, a merge, a move or a drag", async () => {
  const vault = await withTopics({ ".gitignore": `${T}/Local/\nXylophone*\n` });
  vault.write(`${T}/Local/Zeppelin.md`, "Quagga.\n");
  vault.write(`${T}/Tea/Xylophone quokka.md`, "Wombat.\n");
  await vault.reindex();

  await expect(vault["topic/rename"]({ from: "Local", to: "Open" })).rejects.toThrow("kept out of git");
  await expect(vault["topic/merge"]({ from: "Tea", into: "Coffee" })).rejects.toThrow("kept out of git");
  await expect(vault["topic/move"]({ path: "Zeppelin", topic: "Tea" })).rejects.toThrow("kept out of git");
  await expect(vault["topic/merge"]({ from: "Coffee", into: "Local" })).rejects.toThrow("ignore");
  await vault["topic/refresh"]({});
  await vault.commitEdits();

  expect(everythingIn(vault)).not.toMatch(/Zeppelin|Quagga|quokka|Wombat/);
});

test("a rename leaves what the user wrote in a skill or a book note", async () => {
  const files = {
    "Notewell/Skills/mine/SKILL.md": "---\nname: mine\ndescription: Brews\n---\nRead [[Tea]] first.\n",
    "Notewell/Books/Leaves.md": "My view of [[Tea]].\n",
  };
  const vault = await withTopics();
  for (const [path, text] of Object.entries(files)) vault.write(path, text);
  await vault.commitEdits();

  const { message } = await vault["topic/rename"]({ from: "Tea", to: "Green tea" });

  expect(message).toContain("2 notes that you wrote");
  for (const [path, text] of Object.entries(files)) expect(vault.read(path)).toBe(text);
});
