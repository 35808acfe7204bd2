import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { builtInLearning } from "../../../daemon/features/learning/portable/index.js";
import { readingPlatform } from "../../../daemon/features/reading/node/index.js";
import { builtInReading } from "../../../daemon/features/reading/portable/index.js";
import { skillsPlatform } from "../../../daemon/features/skills/node/index.js";
import { builtInSkills } from "../../../daemon/features/skills/portable/index.js";
import { tidyPlatform } from "../../../daemon/features/tidy/node/index.js";
import { builtInTidy } from "../../../daemon/features/tidy/portable/index.js";
import { diskWorkTree } from "../../../daemon/node/disk/disk-work-tree.js";
import { VaultFolder } from "../../../daemon/node/disk/vault-folder.js";
import { GitHistory } from "../../../daemon/node/git/git-history.js";
import { lessonCommits } from "../../../daemon/node/git/history.js";
import { remoteAddresses } from "../../../daemon/node/git/remotes.js";
import { Repository } from "../../../daemon/node/git/repository.js";
import { builtInDates } from "../../../daemon/portable/git/queries/dates.js";
import { historyQueries } from "../../../daemon/portable/git/queries/index.js";
import { builtInOn, emptyRepository, plainStorage, randomHistory } from "../../support/random-history.js";
import { folderWith } from "../../support/vault.js";

/** The same repository, as the git program and the built-in git read it. */
async function bothOn(folder, scope = "vault") {
  const vault = new VaultFolder(folder.root);
  const repository = await Repository.find(vault, folder.env);
  const lazy = { open: async () => repository, tryOpen: async () => repository, current: repository };
  const node = { vault, repository: lazy };
  const host = {
    repository: await builtInOn(folder, plainStorage),
    workTree: diskWorkTree(vault),
    scope,
    isShared: true,
  };
  const kinds = { "?": "added", M: "changed", D: "deleted" };
  const status = () => folder.git("status", "--porcelain", "-z", "--untracked-files=all").split("\0").filter(Boolean);
  const history = { uncommitted: async () => new Map(status().map((line) => [line.slice(3), kinds[line[1]]])) };
  return {
    host,
    history,
    git: {
      ...{ history: new GitHistory(lazy), skills: skillsPlatform(node), tidy: tidyPlatform(node) },
      reading: readingPlatform(node),
      learning: { lessonCommits: () => lessonCommits(repository), remoteAddresses: () => remoteAddresses(repository) },
    },
    builtIn: {
      ...{ history: historyQueries(host), skills: builtInSkills(host, history), tidy: builtInTidy(host, history) },
      reading: builtInReading(host, history),
      learning: builtInLearning(host, history),
    },
  };
}

/** Turns an answer into plain data, and reads the files that it offers. */
async function plain(value) {
  value = await (typeof value === "function" ? value() : value);
  if (value instanceof Uint8Array) return new TextDecoder().decode(value);
  if (typeof value !== "object") return value;
  const items = [];
  if (value[Symbol.iterator] || value[Symbol.asyncIterator]) {
    for await (const item of value) items.push(await plain(item));
    return items;
  }
  for (const [key, field] of Object.entries(value)) items.push([key, await plain(field)]);
  return Object.fromEntries(items);
}

function comparing({ git, builtIn }) {
  return async (ask) => {
    const answer = await plain(ask(git)).catch(String);
    expect(await plain(ask(builtIn)).catch(String), String(ask)).toEqual(answer);
    return answer;
  };
}

function save(folder, message = "Edit", ...options) {
  folder.git("add", "--all");
  folder.git("commit", "--quiet", `--message=${message}`, ...options);
}

test.each([11, 12])("history %i gives the answers that git gives, also after it grows or is rewound", async (seed) => {
  const folder = randomHistory(seed);
  const same = comparing(await bothOn(folder));

  const changes = await same(({ history }) => history.log(100));
  expect(changes.length).toBeGreaterThan(10);
  for (const path of [...folder.tracked().slice(0, 5), "missing.md"]) {
    await same(({ history }) => history.log(10, path));
    await same(({ history }) => history.tracks(path));
    await same(({ history }) => history.noteWhenCopied(path, "first.md"));
  }
  for (const change of changes.slice(0, 8)) {
    await same(({ history }) => history.find(change.id));
    await same(({ history }) => history.activeUndo(change.id));
    await same(({ history }) => history.readChange(change));
  }
  for (const id of ["unknown", "abcdef1234", ".*"]) await same(({ history }) => history.find(id));

  const steps = [
    () => {},
    () => (folder.write("Skills/tea/SKILL.md", "Brew.\n"), save(folder, "Add\n\nNotewell-Action: skill")),
    () => folder.git("commit", "--quiet", "--amend", "--message=Replayed\n\nNotewell-Action: forget"),
    () => folder.git("reset", "--quiet", "--hard", "HEAD~4"),
  ];
  for (const step of steps) {
    step();
    const head = folder.git("rev-parse", "HEAD");
    await same(({ learning }) => learning.lessonCommits());
    await same(({ tidy }) => tidy.commitsOf(["tidy", "forget"]));
    await same(({ tidy }) => tidy.committedMoves());
    await same(({ skills }) => skills.commitsTouching(["Skills"]));
    await same(({ skills }) => skills.additionsAndDeletions(["Skills"], head));
    await same(({ skills }) => skills.committedFiles(head, "Skills/tea"));
  }
  await same(({ reading }) => reading.changesSince("2030-03-22", () => true));
});

test("edits that are not committed yet are seen as git sees them", async () => {
  const folder = emptyRepository();
  const text = Array.from({ length: 10 }, (_, at) => `Line ${at}\n`).join("");
  const files = { "Skills/tea/SKILL.md": "Brew.\n", "Skills/tea/old.md": "Old.\n", "kiln.md": text };
  for (const [path, content] of Object.entries(files)) folder.write(path, content);
  save(folder);
  folder.write("Skills/tea/SKILL.md", "Brew well.\n");
  folder.remove("Skills/tea/old.md");
  folder.remove("kiln.md");
  folder.write("kilns.md", `${text}More\n`);
  const head = folder.git("rev-parse", "HEAD");
  const same = comparing(await bothOn(folder));

  expect(await same(({ tidy }) => tidy.uncommittedMoves())).toMatchObject([{}, { from: "kiln.md", to: "kilns.md" }]);
  expect(await same(({ skills }) => skills.uncommittedFiles(head, "Skills/tea"))).toHaveLength(2);
  expect(await same(({ skills }) => skills.uncommittedDeletions(head, ["Skills"]))).toHaveLength(1);
  await same(({ reading }) => reading.changesSince("2001-01-01", () => true));
});

test("only this clone's own commits are trusted, and none where another program may bring files", async () => {
  const folder = emptyRepository();
  folder.write("Skills/tea/SKILL.md", "Mine.\n");
  save(folder);
  folder.write("Skills/tea/SKILL.md", "Undone.\n");
  save(folder, "Undo\n\nNotewell-Action: undo");
  const same = comparing(await bothOn(folder));
  const { skills: carried } = (await bothOn(folder, "own-files")).builtIn;
  expect(await same(({ skills }) => skills.hasNoOtherSource())).toBe(true);
  expect([await carried.hasNoOtherSource(), await plain(carried.editsMadeHere(["Skills"]))]).toEqual([false, []]);

  const other = folderWith();
  other.git("clone", "--quiet", folder.root, ".");
  other.write("Skills/tea/SKILL.md", "Theirs.\n");
  save(other);
  folder.git("pull", "--quiet", "--ff-only", other.root);
  expect(await same(({ skills }) => skills.hasNoOtherSource())).toBe(false);
  expect(await same(({ skills }) => skills.editsMadeHere(["Skills"]))).toMatchObject([[{ after: "Mine.\n" }]]);

  folder.git("remote", "add", "origin", "short:notes.git");
  folder.git("config", "url.https://mei:secret@example.com/.insteadOf", "short:");
  expect(await same(({ learning }) => learning.remoteAddresses())).toEqual(["https://example.com/notes.git"]);
});

function datedVault() {
  const folder = emptyRepository();
  folder.write("kiln.md", "# Kiln\n\nThe first firing.\n");
  save(folder, "One", "--date=2020-01-05T12:00:00");
  folder.write("tea.md", "Green.\n");
  save(folder, "Two", "--date=2021-02-06T12:00:00");
  folder.write("kiln.md", "# Kiln\n\nThe first firing.\n\n## Later\n\nThe second firing.\n");
  folder.rename("tea.md", "green tea.md");
  save(folder, "Three", "--date=2022-03-07T12:00:00");
  return folder;
}

async function builtInAges(folder, { host, history }) {
  const { indexer } = folder.open().engine;
  await indexer.refresh();
  const dates = builtInDates(host, indexer, history);
  expect(await dates.waitForDates(Infinity)).toBeUndefined();
  await dates.close();
  return Object.fromEntries(indexer.catalog.notesWhere(() => true).map(({ path, age }) => [path, age]));
}

test("notes are dated by history, whatever their files' times, and the dates are kept for the next start", async () => {
  const folder = datedVault();
  const expected = {
    "kiln.md": { day: 20200105, isSure: true, passages: new Map([[1, [20220307]]]) },
    "green tea.md": { day: 20210206, isSure: true },
  };
  expect(await builtInAges(folder, await bothOn(folder))).toEqual(expected);

  const next = await bothOn(folder);
  folder.remove(".git/objects");
  expect(await builtInAges(folder, next)).toEqual(expected);
});

test("a shallow clone's oldest commit is not taken for a change to every file", async () => {
  const folder = folderWith();
  folder.git("clone", "--quiet", "--depth=1", pathToFileURL(datedVault().root).href, ".");
  const both = await bothOn(folder);
  const [edge] = await both.builtIn.history.log(5);

  expect(edge).toMatchObject({ summary: "Three", paths: [] });
  await expect(both.builtIn.history.readChange(edge)).rejects.toThrow("oldest that this device has");
  expect((await builtInAges(folder, both))["kiln.md"]).toEqual({ day: 20220307, isSure: false });
});
