import { mkdirSync } from "node:fs";
import { expect, test } from "vitest";
import { understandingIn, withUnderstanding } from "../../../daemon/core/memory/understanding.js";
import { devicesSharing, MEMORY } from "../../support/devices.js";
import { daemonOn, notewell } from "../../support/program.js";
import { vaultWith } from "../../support/vault.js";

const GLAZE = "# Celadon\n\nA pale green glaze, fired in reduction.\n\n## Firing\n\nCone ten, then cool it slowly.\n";

async function broken(vault) {
  await vault.reindex();
  return (await vault.tidy({})).findings.filter(({ kind }) => kind === "broken-link");
}

async function repairAll(vault) {
  for (const { id } of await broken(vault)) await vault["tidy/apply"]({ id });
  expect(await broken(vault)).toEqual([]);
}

test("links broken by a rename are listed, repaired only when asked, and the repair can be undone", async () => {
  const plans = "\uFEFFTry [[Celadon]], or [[celadon#Firing|fire it]].\r\n`[[Celadon]]` and [[Never written]]";
  const vault = await vaultWith({
    "Celadon.md": GLAZE,
    "Plans.md": plans,
    "Board.canvas": '{"nodes":[{"type":"file","file":"Celadon.md"}]}',
  });
  vault.rename("Celadon.md", "青瓷 glazes.md");
  const before = [vault.git("rev-parse", "HEAD"), vault.git("status", "--porcelain")];

  const [finding, ...others] = await broken(vault);

  expect(others).toEqual([]);
  expect(finding).toMatchObject({
    title: '3 broken links to "Celadon"',
    why: expect.stringContaining("青瓷 glazes.md"),
  });
  expect([vault.git("rev-parse", "HEAD"), vault.git("status", "--porcelain")]).toEqual(before);

  const { change } = await vault["tidy/apply"]({ id: finding.id });
  expect(vault.read("Plans.md")).toBe(
    plans.replace("[[Celadon]]", "[[青瓷 glazes]]").replace("celadon#", "青瓷 glazes#"),
  );
  expect((await vault.links({ path: "青瓷 glazes.md" })).backlinks).toEqual(["Board.canvas", "Plans.md"]);
  await expect(vault["tidy/apply"]({ id: finding.id })).rejects.toThrow(/no finding/);

  await vault.undo({ id: change });
  expect(vault.read("Plans.md")).toBe(plans);
});

test("a note is followed through several renames, and through a copy that was committed before the deletion", async () => {
  const vault = await vaultWith({ "Celadon.md": GLAZE, "Plans.md": "[[Celadon]]\n" });
  vault.rename("Celadon.md", "Green.md");
  await vault.commitEdits();
  vault.write("Glazes.md", `# Tenmoku\n\nBlack and glossy.\n\n${GLAZE}`);
  await vault.commitEdits();
  vault.remove("Green.md");
  await vault.commitEdits();

  await repairAll(vault);

  expect(vault.read("Plans.md")).toBe("[[Glazes]]\n");
});

test("a moved folder is one finding, and a moved note's relative links follow it", async () => {
  const vault = await vaultWith({
    "old/Celadon.md": GLAZE,
    "old/kiln.png": "not really a picture",
    "Plans.md": "[[old/Celadon|it]] ![](old/kiln.png)\n",
    "Log.md": "The first firing went well. ![](./shots/load.png)\n",
    "shots/load.png": "another picture",
  });
  vault.rename("old", "pottery notes");
  mkdirSync(vault.file("logs"));
  vault.rename("Log.md", "logs/Log.md");

  expect((await broken(vault)).map(({ title }) => title)).toEqual([
    "2 broken links after a move to pottery notes/",
    '1 broken link in "Log"',
  ]);
  await repairAll(vault);

  expect(vault.read("Plans.md")).toBe("[[pottery notes/Celadon|it]] ![](pottery%20notes/kiln.png)\n");
  expect(vault.read("logs/Log.md")).toContain("![](../shots/load.png)");
});

test("a deletion is no rename, even if git pairs it with a new note from the same template", async () => {
  const template = "## Tasks\n\n## What happened today, and what I made of it\n\n## Tomorrow, first thing\n";
  const vault = await vaultWith({
    "Celadon.md": GLAZE,
    "2031-05-01.md": template,
    "Stub one.md": "",
    "Stub two.md": "",
    "Plans.md": "[[Celadon]] [[2031-05-01]] [[Stub one]] [[Stub two]]\n",
  });
  for (const name of ["Celadon", "2031-05-01", "Stub one", "Stub two"]) vault.remove(`${name}.md`);
  vault.write("2031-05-04.md", template);
  vault.write("Untitled.md", "");

  expect(await broken(vault)).toEqual([]);
});

test("a name that is kept out of git is not written into a committed note", async () => {
  const vault = await vaultWith({ ".gitignore": "Journal/\n", "Celadon.md": GLAZE, "Plans.md": "[[Celadon]]\n" });
  mkdirSync(vault.file("Journal"));
  vault.rename("Celadon.md", "Journal/Secret glaze.md");

  expect(await broken(vault)).toEqual([]);
});

test("a dismissal holds on every device, until it is undone", async () => {
  const { laptop, desktop, settle } = await devicesSharing({ "Celadon.md": GLAZE, "Plans.md": "[[Celadon]]\n" });
  laptop.rename("Celadon.md", "Green.md");
  const [{ id }] = await broken(laptop);

  const { change } = await laptop["tidy/dismiss"]({ id });
  await settle();

  expect(await broken(desktop)).toEqual([]);
  await desktop.undo({ id: change });
  expect(await broken(desktop)).toMatchObject([{ id }]);
});

test("curate repairs the links that Notewell wrote, leaves the user's, and does not redo what was undone", async () => {
  const vault = await vaultWith({ "Celadon.md": GLAZE });
  await vault.remember({ text: "Cone ten, then cool it slowly.", source: "Celadon.md" });
  await vault.remember({ text: "Glaze recipes are in [[Celadon]]" });
  const thought = (await vault.capture({ text: "Thicker coats of [[Celadon]] go blue" })).paths[0];
  vault.rename("Celadon.md", "Green.md");
  await vault.commitEdits();

  await vault.curate({});

  expect(vault.read(MEMORY)).toMatch(/slowly\. \(.*\[\[Green.*\n.*are in \[\[Celadon\]\]/);
  expect(vault.read(thought)).toMatch(/mentions:\n.*\[\[Green\]\][^]*coats of \[\[Celadon\]\]/);
  await vault.undo({ id: (await vault.log({})).changes[0].id });
  await vault.curate({});
  expect(vault.read(MEMORY)).not.toContain("Green");
});

test("a daemon repairs its own links after a rename, and says that the user's are broken until they are repaired", async () => {
  const vault = await vaultWith({ "Celadon.md": GLAZE, "Plans.md": "[[Celadon]]\n" });
  await vault.remember({ text: "Cone ten, then cool it slowly.", source: "Celadon.md" });
  vault.write(".notewell/config.yaml", "format: 1\ncommitAfterSeconds: 1\n");
  const daemon = await daemonOn(vault);
  const warnings = async () => (await daemon.status()).warnings.map(({ reason }) => reason).join();

  vault.rename("Celadon.md", "Green.md");

  await expect.poll(warnings).toContain('1 broken link to "Celadon"');
  expect(vault.read(MEMORY)).toContain("[[Green");
  expect(vault.read("Plans.md")).toBe("[[Celadon]]\n");
  const { stdout } = await notewell(vault, ["tidy"]);
  expect(stdout).toContain("-[[Celadon]]\n  +[[Green]]");
  await notewell(vault, ["tidy", "apply", stdout.split(" ")[0]]);
  await expect.poll(warnings).toBe("");
});

test("no fix commits or names a note in an ignored folder that was renamed", async () => {
  const essay = `${GLAZE}\n${"Reduction starves the kiln of oxygen, so the flame pulls it out of the iron in the glaze. ".repeat(3)}\n`;
  const vault = await vaultWith({
    ".gitignore": "Journal/\n",
    "Ash glaze.md": "Wood ash melts into a runny green glass.\n",
    "Celadon.md": essay,
    "Copy.md": essay,
    "Rent.md": "The studio costs far more than it did last year.\n",
    "Kiln.md": "It holds forty mugs.\n",
    "Plans.md": "[[Rent]] [[Kiln]] [[Celadon]]\n",
  });
  vault.write("Journal/Monday.md", "I secretly tried an ash glaze in the [[Kiln]] today, as [[Copy]] says.\n");
  await vault.commitEdits();
  vault.rename("Journal", "Diary");
  vault.rename("Rent.md", "Diary/Quitting.md");
  vault.rename("Kiln.md", "Oven.md");
  await vault.reindex();

  const { findings } = await vault.tidy({});
  for (const { id } of findings) await vault["tidy/apply"]({ id });

  expect(vault.git("log", "--patch")).not.toMatch(/secretly|Monday|Quitting/);
  expect(findings.map(({ kind }) => kind)).toEqual(["broken-link", "duplicate"]);
  expect(vault.read("Plans.md")).toBe("[[Rent]] [[Oven]] [[Celadon]]\n");
});

test("dismissing one note's move does not hide the next between the same folders", async () => {
  const vault = await vaultWith({
    "new/Celadon.md": GLAZE,
    "new/Kiln.md": "It holds forty mugs.\n",
    "done/Plans.md": "[[new/Celadon]] [[new/Kiln]]\n",
  });
  vault.rename("new/Celadon.md", "done/Celadon.md");
  await vault["tidy/dismiss"]({ id: (await broken(vault))[0].id });
  expect(await broken(vault)).toEqual([]);

  vault.rename("new/Kiln.md", "done/Kiln.md");

  expect(await broken(vault)).toHaveLength(1);
});

test("an unasked repair leaves the user's own properties, and a summary still counts as generated", async () => {
  const [topic, essay] = ["Notewell/Topics/Glaze/Glaze.md", "Notewell/Topics/Glaze/Essay.md"];
  const properties = '---\r\nmentions:\r\n  - "[[Celadon]]"\r\nup:\r\n  - "[[Celadon]]"\r\n---\r\nMine.\r\n';
  const vault = await vaultWith({ "Celadon.md": GLAZE });
  vault.write(topic, withUnderstanding("# Glaze\n", ["It is green. [[Celadon|↗]]"]));
  vault.write(essay, properties);
  vault.rename("Celadon.md", "Green.md");
  await vault.commitEdits();

  await vault.curate({});

  expect(vault.read(essay)).toMatch(/mentions:\r\n.*\[\[Green\]\]"\r\nup:\r\n.*\[\[Celadon\]\]/);
  expect(understandingIn(vault.read(topic))).toMatchObject({
    sentences: ["It is green. [[Green|↗]]"],
    isUnedited: true,
  });
});
