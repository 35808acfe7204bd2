import { cpSync, statSync } from "node:fs";
import { expect, test } from "vitest";
import { writeAtomically } from "../../daemon/node/disk/files.js";
import { daemonOn, notewell, notewellJson } from "../support/program.js";
import { folderWith } from "../support/vault.js";

const QUICK = { ".notewell/config.yaml": "format: 1\ncommitAfterSeconds: 0.3\n" };

test("the index follows saves, atomic saves, renames, deletions and new exclusions", async () => {
  const folder = folderWith({ "a.md": "A heron.", ".obsidian/app.json": "{}" });
  const { paths } = await daemonOn(folder);

  folder.write("a.md", "A crane.");
  await expect.poll(() => paths("crane")).toEqual(["a.md"]);
  for (const bird of ["stork", "ibis"]) {
    folder.write("a.md.tmp", `A ${bird}.`);
    folder.rename("a.md.tmp", "a.md");
    await expect.poll(() => paths(bird)).toEqual(["a.md"]);
  }
  folder.write("x/y/b.md", "An egret.");
  await expect.poll(() => paths("egret")).toEqual(["x/y/b.md"]);
  folder.rename("x", "z");
  await expect.poll(() => paths("egret")).toEqual(["z/y/b.md"]);
  folder.write(".obsidian/app.json", '{"userIgnoreFilters":["z/"]}');
  await expect.poll(() => paths("egret")).toEqual([]);
  folder.remove("a.md");
  await expect.poll(() => paths("ibis")).toEqual([]);
});

test("the index follows a checkout of 5,000 files, there and back", async () => {
  const folder = folderWith({ "a.md": "A heron." });
  await folder.init();
  folder.git("switch", "-c", "many");
  for (let n = 0; n < 5000; n++) folder.write(`shelf ${n % 50}/${n}.md`, `Specimen n${n}.`);
  folder.git("add", ".");
  folder.git("commit", "-qm", "Many");
  folder.git("switch", "main");
  const { status, paths } = await daemonOn(folder);
  const { notes } = await status();

  folder.git("switch", "many");
  await expect.poll(status).toMatchObject({ notes: notes + 5000, indexing: false });
  await expect.poll(() => paths("n4999")).toEqual(["shelf 49/4999.md"]);
  folder.git("switch", "main");
  await expect.poll(status).toMatchObject({ notes, indexing: false });
});

test("edits are committed after a pause, attachments too", async () => {
  const folder = folderWith({ ...QUICK, "Tea.md": "Green.\n", "pic.png": "1" });
  await daemonOn(folder);

  folder.write("Tea.md", "Green, no sugar.\n");
  await expect.poll(() => folder.subjects()[0]).toBe("Edit Tea");
  folder.write("pic.png", "22");
  await expect.poll(() => folder.subjects()[0]).toBe("Edit pic.png");
});

test("nothing is committed before the pause, and stop commits what is left", async () => {
  const folder = folderWith({ ".notewell/config.yaml": "commitAfterSeconds: 3600\n", "Tea.md": "Green.\n" });
  const daemon = await daemonOn(folder);
  folder.write("Tea.md", "Oolong.\n");
  await expect.poll(() => daemon.paths("oolong")).toEqual(["Tea.md"]);
  expect(folder.subjects()[0]).toBe("Set up Notewell");

  expect(await notewellJson(folder, ["stop"])).toEqual({ stopped: true });

  expect(folder.subjects()[0]).toBe("Edit Tea");
  expect((await daemon.ended).code).toBe(0);
  expect(folder.exists(".notewell/run/daemon.json")).toBe(false);
  expect(await notewellJson(folder, ["stop"])).toEqual({ stopped: false });
});

test("a memory that had to wait lands by itself once git is free", async () => {
  const folder = folderWith();
  await daemonOn(folder);
  folder.git("switch", "-c", "experiment");
  expect((await notewell(folder, ["remember", "Tea at four"])).stdout).toMatch(/Kept safely.*branch experiment/);

  folder.git("switch", "main");

  await expect.poll(() => folder.subjects()[0]).toBe("Remember: Tea at four");
});

test("a second daemon says where the first is, and a killed one is in nobody's way", async () => {
  const folder = folderWith({ "a.md": "A heron." });
  const first = await daemonOn(folder);
  if (process.platform !== "win32") expect(statSync(folder.file(".notewell/run/daemon.json")).mode & 0o077).toBe(0);

  expect(await notewell(folder, ["start"])).toMatchObject({ code: 1, stderr: expect.stringContaining(first.card.url) });

  first.child.kill("SIGKILL");
  await first.ended;
  expect(await notewellJson(folder, ["status"])).toMatchObject({ daemon: null });
  expect(await (await daemonOn(folder)).paths("heron")).toEqual(["a.md"]);
});

test("a copy of a running vault does not send its commands to the original's daemon", async () => {
  const folder = folderWith();
  await daemonOn(folder);
  const copy = folderWith();
  cpSync(folder.root, copy.root, { recursive: true, filter: (file) => !file.endsWith(".tmp") });

  await notewellJson(copy, ["remember", "Only in the copy"]);

  expect([folder.subjects()[0], copy.subjects()[0]]).toEqual(["Set up Notewell", "Remember: Only in the copy"]);
});

test("the daemon can be reached again after git clean takes its card", async () => {
  const folder = folderWith();
  const { card } = await daemonOn(folder);

  folder.remove(".notewell/run/daemon.json");

  await expect.poll(async () => (await notewellJson(folder, ["status"])).daemon?.pid).toBe(card.pid);
});

test.skipIf(process.platform === "win32")(
  "when the vault is moved, the daemon says so, ends and leaves nothing behind",
  async () => {
    const folder = folderWith({ "a.md": "a" });
    const { ended } = await daemonOn(folder);

    folder.rename(".", "../moved");

    expect(await ended).toMatchObject({ code: 1, stdout: expect.stringContaining("has gone") });
    expect(folder.exists(".")).toBe(false);
  },
);

test.each([".git/notewell/vault/logs/moves", ".notewell/cache/index/1"])(
  "a late write of %s does not bring back a vault that was moved",
  (path) => {
    const folder = folderWith({ "a.md": "a" });
    writeAtomically(folder.file(path), "first");
    folder.rename(".", "../moved");

    expect(() => writeAtomically(folder.file(path), "late")).toThrow(/ENOENT/);
    expect(folder.exists(".")).toBe(false);
  },
);

test("a fault in the settings is told once, with what it stops, until it is mended", async () => {
  const folder = folderWith({ ".notewell/config.yaml": "commitAfterSeconds: 0.3\nquietAfterSeconds: 0.3\n" });
  const { status } = await daemonOn(folder);
  await expect.poll(async () => (await status()).indexing).toBe(false);
  const sound = folder.read(".notewell/config.yaml");
  const warnings = async () => (await status()).warnings;

  folder.write(".notewell/config.yaml", `${sound}folder: [\n`);
  await expect.poll(warnings).toEqual([
    {
      path: ".notewell/config.yaml",
      reason: expect.stringMatching(/^not valid YAML.*Until then, nothing is learned/),
    },
  ]);
  folder.write(".notewell/config.yaml", `${sound}syncEverySeconds: often\n`);
  await expect.poll(warnings).toMatchObject([{ reason: expect.stringMatching(/^syncEverySeconds: /) }]);
  folder.write(".notewell/config.yaml", sound);
  await expect.poll(warnings).toEqual([]);
});
