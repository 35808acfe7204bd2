import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { openLocalFolder } from "../../../obsidian-plugin/engine/app/local-folder.js";
import { filesContract } from "../../kernel/ports/files.contract.js";
import { journalContract } from "../../kernel/ports/journal.contract.js";
import { locksContract } from "../../kernel/ports/locks.contract.js";
import { bytes, edit, SCENARIOS, textOf } from "../../kernel/ports/scenarios.js";
import { stateContract } from "../../kernel/ports/state.contract.js";
import { appDevice } from "../../support/app-device.js";
import { folderWith } from "../../support/vault.js";

const LOCAL = ".notewell/local/0123456789";

async function storageWith(files = {}, options = {}) {
  const folder = folderWith(files);
  const device = appDevice(folder, options);
  const open = (run = device.launch()) => openLocalFolder(run.deps.host, "0123456789", () => undefined);
  const first = device.launch();
  const ports = await open(first);
  let isRestarted = false;

  /** Each write is a step twice: once with nothing written, and once with half of it. Returns whether it was killed. */
  async function killed(step, work) {
    await ports.state.save();
    const run = device.launch();
    const doomed = await open(run);
    void run.killAt(Math.ceil(step / 2), { isTorn: step % 2 === 0 });
    isRestarted = true;
    await (async () => (await work(doomed), doomed.state.save()))().catch((error) => {
      if (!run.isKilled()) throw error;
    });
    return run.isKilled();
  }

  return {
    ...folder,
    ports,
    disk: first.disk,
    killed,
    crashAfter: (step, scenario) => killed(step, SCENARIOS[scenario]),
    // Locks are those of the one engine that can run, until it is killed.
    reopen: async () => (await ports.state.save(), { ...(await open()), ...(!isRestarted && { locks: ports.locks }) }),
    /** What is held in memory is not read again, so damage shows at the next start. */
    async damage(kind, name) {
      await ports.state.save();
      const path = kind === "journal" ? `waiting/${name}` : `state/${name.replaceAll("/", "+")}`;
      folder.write(`${LOCAL}/${path}.json`, '{"cut sh');
      Object.assign(ports, await open());
    },
  };
}

describe("files", () => filesContract(storageWith));
describe("journal", () => journalContract(storageWith));
describe("state", () => stateContract(storageWith, { isShared: false }));
describe("locks", () => locksContract(storageWith));

async function afterEveryKill(files, work, check, prepare) {
  for (let step = 1; ; step++) {
    const storage = await storageWith(files);
    await prepare?.(storage.ports);
    if (!(await storage.killed(step, work))) return expect(step).toBeGreaterThan(2);
    await check(storage);
  }
}

describe("storage", () => {
  const large = new Uint8Array(2_500_000).map((_, at) => at % 251);
  const contentOf = (found) => found && (Buffer.compare(found, large) === 0 ? "large" : textOf(found));

  test.each([undefined, "old"])("after a kill at any write, a file that held %s is as it was or whole", (old) =>
    afterEveryKill(
      {},
      ({ git }) => git.write("objects/pack/one", large),
      async ({ reopen }) => {
        const { git } = await reopen();
        const found = contentOf(await git.read("objects/pack/one"));
        expect([old, "large"]).toContain(found);
        expect((await git.list("objects/pack")).files).toEqual(found ? ["one"] : []);
      },
      ({ git }) => old && git.write("objects/pack/one", bytes(old)),
    ),
  );

  test("a folder that was listed shows later writes and removals, and asking for a missing file costs no call", async () => {
    const { ports, disk } = await storageWith();
    await ports.git.list("");
    await ports.git.write("refs/heads/main", bytes("1"));
    await ports.git.write("refs/heads/old", bytes("2"));
    await ports.git.remove("refs/heads/old");
    const { calls } = disk;

    expect([await ports.git.read("refs/heads/old"), await ports.git.read("objects/ab")]).toEqual([
      undefined,
      undefined,
    ]);
    expect(disk.calls).toBe(calls);
    expect([await ports.git.list(""), await ports.git.list("refs/heads")]).toEqual([
      { files: [], folders: ["refs"] },
      { files: ["main"], folders: [] },
    ]);
  });

  test("an offloaded file of the git folder is an error, and not a missing one", async () => {
    const { ports, disk, reopen } = await storageWith();
    await ports.git.write("HEAD", bytes("ref"));
    disk.offload(`${LOCAL}/git/HEAD`);

    await expect((await reopen()).git.read("HEAD")).rejects.toThrow("in the cloud");
  });
});

describe("the work tree", () => {
  const LONG = "First line.\nSecond line.\nThird line.\nThe last line.\n";

  test.each([
    ["an edit", "Old.\n", LONG],
    ["an addition", "First line.\n", LONG],
    ["a new note", undefined, LONG],
  ])("%s that a kill cuts short is never read that way", (_, before, after) =>
    afterEveryKill(
      before ? { "a/tea.md": before } : {},
      ({ workTree }) => workTree.replace(edit("a/tea.md", before, after)),
      async ({ reopen }) => expect([before, after]).toContain(textOf(await (await reopen()).workTree.read("a/tea.md"))),
    ),
  );

  test("if the user edits a note that was cut short, both their words and the whole text are kept", () =>
    afterEveryKill(
      { "tea.md": "Old.\nThe last line.\n" },
      ({ workTree }) => workTree.replace(edit("tea.md", "Old.\nThe last line.\n", LONG)),
      async ({ reopen, read, write, root }) => {
        const wasCutShort = !read("tea.md").includes("The last line.");
        write("tea.md", `${read("tea.md")}Mine.\n`);
        await (await reopen()).files.recover();
        const copies = readdirSync(root).filter((name) => name.includes("conflict"));

        expect(read("tea.md")).toContain("Mine.");
        expect(copies.map(read)).toEqual(wasCutShort ? [LONG] : []);
      },
    ));

  test("a byte order mark and CRLF are kept, added and removed exactly", async () => {
    const texts = ["\uFEFFOne.\r\n", "\uFEFFTwo.\r\n", "Two.\r\n", "\uFEFFThree.\n"];
    const { ports, file } = await storageWith({ "tea.md": texts[0] });

    for (const [at, text] of texts.slice(1).entries()) {
      expect(await ports.workTree.replace(edit("tea.md", texts[at], text))).toBe("written");
      expect(readFileSync(file("tea.md"))).toEqual(Buffer.from(text));
    }
  });

  test("a save that comes after the first comparison is not written over", async () => {
    const { ports, disk, file, read } = await storageWith({ "tea.md": "Green.\n" });
    const frozen = disk.freezeAt(1);
    const outcome = ports.workTree.replace(edit("tea.md", "Green.\n", "Black.\n"));
    await frozen;
    writeFileSync(file("tea.md"), "Typed.\n");
    disk.thaw();

    expect([await outcome, read("tea.md")]).toEqual(["changed", "Typed.\n"]);
  });

  test("an offloaded or unreadable file is neither gone nor written over", async () => {
    const { ports, disk } = await storageWith({ "a/cloud.md": "One.\n", "broken.md": "Two.\n" });
    disk.offload("a/cloud.md");
    disk.unreadable.add("broken.md");

    await expect(ports.workTree.stat("a/cloud.md")).rejects.toThrow("in the cloud");
    for (const path of ["a/cloud.md", "broken.md"]) {
      await expect(ports.workTree.read(path)).rejects.toThrow();
      await expect(ports.workTree.replace(edit(path, undefined, "New.\n"))).rejects.toThrow();
    }
  });

  test("on a case-blind disk, a name in another case is not that file, and cannot replace it", async () => {
    const { ports, read } = await storageWith({ "tea/green.md": "Green.\n" }, { caseBlind: true });

    for (const path of ["tea/Green.md", "Tea/green.md"]) {
      expect([await ports.workTree.stat(path), await ports.workTree.read(path)]).toEqual([undefined, undefined]);
      expect(await ports.workTree.replace(edit(path, undefined, "New.\n"))).toBe("changed");
      expect(await ports.workTree.replace(edit(path, "Green.\n"))).toBe("changed");
    }
    expect(read("tea/green.md")).toBe("Green.\n");
  });

  test("a device's own folder is ignored by git, is not listed, and cannot be written as part of the vault", async () => {
    const { ports, read } = await storageWith();

    expect(read(".notewell/local/.gitignore")).toBe("*\n");
    expect((await ports.workTree.list(".notewell")).folders).toEqual([]);
    await expect(ports.workTree.replace(edit(".Notewell/Local/x/git/HEAD", undefined, "x"))).rejects.toThrow("inside");
  });
});
