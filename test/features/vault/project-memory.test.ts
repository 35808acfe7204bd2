import { describe, expect, test } from "vitest";
import { devicesSharing, filesOf } from "../../support/devices.js";
import { learningVault } from "../../support/learning.js";
import { workspaceOf } from "../../support/projects.js";

const heldIn = async (vault, project) => (await vault["memory/list"]({ project })).memories.map(({ text }) => text);

async function withTwins() {
  const vault = await learningVault();
  const work = workspaceOf(vault);
  return { vault, work, client: work.repository("northwind/api"), hobby: work.repository("birdlog/api") };
}

/** Writes a conversation and a memory from it as release 0.1 does: with a folder, and no keys. */
function learnedEarlier(vault, note, folder, text) {
  const id = text
    .toLowerCase()
    .replace(/[^a-z]/g, "")
    .slice(0, 10);
  const name = `2031-04-02 0900 ${id}`;
  const head = `---\ntitle: Work\ndate: 2031-04-02T09:00\nproject: ${folder}\nconversation: ${id}\n---\n`;
  vault.write(
    `Notewell/Conversations/2031-04/${name}.md`,
    `${head}\n## You · 2031-04-02 09:00\n\n> ${text}\n\n^t-${id}\n`,
  );
  const path = `Notewell/Memory/${note}.md`;
  const above = vault.exists(path) ? vault.read(path) : `# ${note}\n\n`;
  vault.write(path, `${above}- ${text} (2031-04-02, [[${name}#^t-${id}|source]]) ^m-${id}\n`);
  return `m-${id}`;
}

test("a project's memory holds only there, and the same words may be told to two projects", async () => {
  const { vault, client, hobby } = await withTwins();
  await vault.remember({ text: "Tea at four" });
  await vault.remember({ text: "Deploy with flamingo", project: client });
  for (const project of [client, hobby]) await vault.remember({ text: "Use pnpm", project });

  expect((await vault.remember({ text: "Use pnpm", project: hobby })).state).toBe("unchanged");
  await vault.remember({ text: "Use pnpm" });

  expect(await heldIn(vault, hobby)).toEqual(["Tea at four", "Use pnpm", "Use pnpm"]);
  expect(await heldIn(vault, "api")).toContain("Deploy with flamingo");
  const { memories } = await vault["memory/list"]({});
  expect(new Set(memories.map(({ project }) => project))).toEqual(new Set([undefined, "api", "api (birdlog)"]));
  expect(vault.everCommitted()).not.toContain("example.invalid");
});

test("a folder that is missing or is no project is named in the error, and nothing is written", async () => {
  const { vault, work, client } = await withTwins();
  const remember = (more) => vault.remember({ text: "Use pnpm", ...more });

  await expect(remember({ project: work.at("typo") })).rejects.toThrow(/no folder .*typo/);
  await expect(remember({ project: vault.env.HOME })).rejects.toThrow(/home or system folder/);
  await expect(remember({ project: "unheard" })).rejects.toThrow(/"unheard" is neither/);
  await expect(remember({ project: client, user: true })).rejects.toThrow(/Choose one/);
  expect(await heldIn(vault)).toEqual([]);
});

test("a project's note stays the project's when it is renamed and its properties are broken by hand", async () => {
  const { vault, client, hobby } = await withTwins();
  await vault.remember({ text: "Deploy with flamingo", project: client });
  vault.write("Notewell/Memory/Client.md", vault.memory("api").replace("---\n", "---\ntags: [work\n"));
  vault.remove("Notewell/Memory/api.md");

  expect([await heldIn(vault, client), await heldIn(vault, hobby)]).toEqual([["Deploy with flamingo"], []]);
});

test("a renamed remote reaches other clones once something is remembered under it", async () => {
  const { vault, work, client } = await withTwins();
  await vault.remember({ text: "Deploy with flamingo", project: client });
  work.setRemote(client, "git@git.example.invalid:contoso/gateway");
  await vault.remember({ text: "Use pnpm", project: client });

  const fresh = work.clone(client, "gateway", "https://git.example.invalid/contoso/gateway");

  expect(await heldIn(vault, fresh)).toEqual(["Deploy with flamingo", "Use pnpm"]);
});

test("rewording and moving keep the evidence, and each can be undone after later changes", async () => {
  const { vault, client, hobby } = await withTwins();
  const id = learnedEarlier(vault, "ledger", "/gone/ledger", "Deploy with flamingo");
  const listed = async () => (await vault["memory/list"]({})).memories.find((each) => each.id === id);
  const before = await listed();

  const edit = await vault["memory/edit"]({ id, text: "Deploy with heron" });
  const move = await vault["memory/move"]({ id, project: client });
  await vault.remember({ text: "Use pnpm", project: client });

  expect(await listed()).toMatchObject({ text: "Deploy with heron", project: "api", evidence: before.evidence });
  expect(before.evidence[0].quote).toBe("Deploy with flamingo");
  expect(await heldIn(vault, hobby)).toEqual([]);
  await vault.undo({ id: edit.change });
  await vault.undo({ id: move.change });
  expect(await listed()).toEqual(before);
  await vault["memory/move"]({ id });
  expect(await heldIn(vault, hobby)).toEqual(["Deploy with flamingo"]);
});

test("an entry written by hand, with Windows line ends, can be reworded and forgotten", async () => {
  const vault = await learningVault({ "Notewell/Memory/Tea.md": "\uFEFF# Tea\r\n\r\n- Green\r\n- Black\r\n" });
  const [green, black] = (await vault["memory/list"]({})).memories;

  await vault["memory/edit"]({ id: green.id, text: "绿茶" });
  await vault.forget({ id: black.id });

  expect(vault.memory("Tea")).toMatch(/^\uFEFF# Tea\r\n\r\n- 绿茶 \(2031-05-04, told directly\) \^m-\w+\r\n$/);
});

test("two projects may disagree, but one may not", async () => {
  const { vault, client, hobby } = await withTwins();
  learnedEarlier(vault, "api", client, "Staging listens on port 8080");
  learnedEarlier(vault, "api", hobby, "The staging listens on port 9090");
  const contradictions = async () => {
    await vault.curate({});
    return (await vault.review({})).proposals.filter(({ summary }) => summary.includes("contradiction"));
  };

  expect(await contradictions()).toHaveLength(0);
  learnedEarlier(vault, "api", hobby, "Our staging listens on port 7070");
  expect(await contradictions()).toHaveLength(1);
});

test("an exception in one project does not supersede what holds everywhere", async () => {
  const { vault, client, hobby } = await withTwins();
  const { memory: id } = await vault.remember({ text: "Install packages with pnpm" });
  const input = { text: "In this repo, install packages with yarn", replaces: id };

  await vault["agent/tool"]({ agent: "codex", tool: "remember", input, folder: client });

  expect(await heldIn(vault, hobby)).toEqual(["Install packages with pnpm"]);
  expect(await heldIn(vault, client)).toContain(input.text);
});

describe("notes from an earlier release", () => {
  test("a project's note holds in its clones and nowhere else, while a topic holds everywhere", async () => {
    const { vault, work, client, hobby } = await withTwins();
    learnedEarlier(vault, "api", client, "Deploy with flamingo");
    await vault.remember({ text: "Told by hand", topic: "api" });
    learnedEarlier(vault, "Printing", client, "The printer needs the walrus driver");
    const clone = work.clone(client, "elsewhere", "git@git.example.invalid:northwind/api");

    expect(await heldIn(vault, hobby)).toEqual(["The printer needs the walrus driver"]);
    expect(await heldIn(vault, clone)).toHaveLength(3);

    const before = vault.memory("api");
    await vault.remember({ text: "Use pnpm", project: clone });
    expect(vault.memory("api")).toContain(before);
    expect(await heldIn(vault, client)).toHaveLength(4);
  });

  test("a note of an agent's own word is a project's if that project was worked in that day", async () => {
    const { vault, work, client } = await withTwins();
    learnedEarlier(vault, "Printing", client, "The printer needs walrus");
    for (const note of ["api", "Tea"]) {
      vault.write(`Notewell/Memory/${note}.md`, `- About ${note} (2031-04-02, codex's own word) ^m-${note}\n`);
    }

    expect(await heldIn(vault, client)).toContain("About api");
    expect(await heldIn(vault, work.repository("code/orchard"))).toEqual(["The printer needs walrus", "About Tea"]);
  });

  test("where the folder is on another device, its name decides", async () => {
    const { vault, work, client } = await withTwins();
    learnedEarlier(vault, "api", "C:\\Users\\ada\\code\\api", "Deploy with flamingo");

    expect(await heldIn(vault, client)).toEqual(["Deploy with flamingo"]);
    expect(await heldIn(vault, work.repository("code/orchard"))).toEqual([]);
  });

  test("a note that twins have shared is sorted through review, and leaks nothing meanwhile", async () => {
    const { vault, client, hobby } = await withTwins();
    learnedEarlier(vault, "api", client, "Deploy with flamingo");
    learnedEarlier(vault, "api", hobby, "Sightings go in walrus");
    learnedEarlier(vault, "api", client, "Invoices are in cents");
    const both = async () => [await heldIn(vault, client), await heldIn(vault, hobby)];
    const sorted = [["Deploy with flamingo", "Invoices are in cents"], ["Sightings go in walrus"]];
    expect(await both()).toEqual(sorted);

    await vault.curate({});
    await vault.curate({});
    const { proposals } = await vault.review({});
    expect(proposals).toHaveLength(1);
    expect(vault.memory("api")).toContain("walrus");
    await vault["review/accept"]({ id: proposals[0].id });

    expect(vault.memory("api")).not.toContain("Sightings");
    expect(vault.memory("api (birdlog)")).toContain("Sightings go in walrus (2031-04-02, [[");
    expect(await both()).toEqual(sorted);
  });

  test("what an earlier release adds to a twin's note holds where it was said, until the user moves it", async () => {
    const { vault, client, hobby } = await withTwins();
    await vault.remember({ text: "Use pnpm", project: client });
    const id = learnedEarlier(vault, "api", hobby, "Sightings go in walrus");
    expect(await heldIn(vault, client)).toEqual(["Use pnpm"]);

    await vault["memory/move"]({ id, project: client });

    expect(await heldIn(vault, client)).toEqual(["Use pnpm", "Sightings go in walrus"]);
    expect(await heldIn(vault, hobby)).toEqual([]);
  });
});

describe("two devices that start a note of one name before they sync", () => {
  test("lose nothing if it is one project", async () => {
    const { laptop, desktop, settle } = await devicesSharing();
    const here = workspaceOf(laptop).repository("northwind/api");
    const there = workspaceOf(desktop).clone(here, "src/api", "git@git.example.invalid:northwind/api");
    await laptop.remember({ text: "Use pnpm", project: here });
    await desktop.remember({ text: "Deploy with flamingo", project: there });

    await settle();

    expect(await heldIn(desktop, there)).toEqual(["Use pnpm", "Deploy with flamingo"]);
    expect(await heldIn(laptop, here)).toHaveLength(2);
    expect(Object.keys(filesOf(laptop)).filter((path) => path.includes("api"))).toEqual(["Notewell/Memory/api.md"]);
  });

  test("lose nothing if they are twins, and do not become one project", async () => {
    const { laptop, desktop, settle } = await devicesSharing();
    const [here, there] = [
      workspaceOf(laptop).repository("northwind/api"),
      workspaceOf(desktop).repository("birdlog/api"),
    ];
    await laptop.remember({ text: "Deploy with flamingo", project: here });
    await desktop.remember({ text: "Sightings go in walrus", project: there });

    await settle();
    await laptop.remember({ text: "Invoices are in cents", project: here });
    await settle();

    expect(await heldIn(laptop, here)).toEqual(
      expect.arrayContaining(["Deploy with flamingo", "Invoices are in cents"]),
    );
    expect(await heldIn(desktop, there)).toContain("Sightings go in walrus");
    expect(await heldIn(desktop, there)).not.toContain("Invoices are in cents");
  });
});
