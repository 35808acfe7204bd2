import { join } from "node:path";
import { expect, test } from "vitest";
import { daemonOn, launch, notewell, notewellJson } from "../support/program.js";
import { folderWith, vaultWith } from "../support/vault.js";

const NOTES = {
  "birds/Heron 鹭.md": "# Habits\n\nIt wades slowly. 白鹭在水边。\u001b[2J\n",
  "Post.md": "On wading birds.\n",
};

test("with no vault at all, start makes a sample one in which the first recall shows something", async () => {
  const folder = folderWith();
  const { output } = launch(folder, ["start"]);
  await expect.poll(() => output.stdout).toContain("Recall is ready");

  const [, question] = /recall "(.*)"/.exec(output.stdout);
  expect((await notewellJson(folder, ["recall", question])).results[0].path).toBe("Samples/Small teams.md");
});

test("recall is printed for a person, with colour only when wanted", async () => {
  const vault = await vaultWith(NOTES);

  const plain = await notewell(vault, ["recall", "slowly", "白鹭"], { env: { CI: "true" } });
  const coloured = await notewell(vault, ["recall", "slowly", "白鹭"], { env: { FORCE_COLOR: "1" } });

  expect(plain.stdout).toMatch(/\n1\. birds\/Heron 鹭 › Habits {2}\d{4}-\d\d-\d\d · line 3\n {3}It wades slowly/);
  expect(plain.stdout).toContain(`obsidian://open?path=${encodeURIComponent(vault.file("birds/Heron 鹭.md"))}`);
  expect(plain.stdout).not.toContain("\u001b");
  for (const match of ["slowly", "白", "鹭"]) expect(coloured.stdout).toContain(`\u001b[33m${match}\u001b[39m`);
  expect((await notewell(vault, ["recall", "zeppelin"])).stdout).toContain("Nothing that was searched bears on that.");
});

test("commands answer the same with a daemon and without", async () => {
  const vault = await vaultWith(NOTES);
  const ask = () =>
    Promise.all(
      [["recall", "--draft", "Post.md"], ["links", "Post.md"], ["log"]].map((args) => notewellJson(vault, args)),
    );
  const without = await ask();
  await daemonOn(vault);

  expect(await ask()).toEqual(without);
  expect(without[0].results.map(({ path }) => path)).toEqual(["birds/Heron 鹭.md"]);
});

test("a draft past the limit of a request is searched by its start", async () => {
  const vault = await vaultWith({ ...NOTES, "Long.md": "On the heron.\n\n".repeat(100_000) });

  expect(await notewellJson(vault, ["recall", "--draft", "Long.md"])).toMatchObject({
    results: expect.arrayContaining([expect.objectContaining({ path: "birds/Heron 鹭.md" })]),
    notices: expect.arrayContaining(["Only the first 100,000 characters were searched for."]),
  });
});

test("the vault is the flag, else the variable, else the one around, else the one last started", async () => {
  const [first, second] = [await vaultWith(NOTES), await vaultWith()];
  const chosen = async (args, options) => (await notewellJson(first, ["status", ...args], options)).vault;
  const elsewhere = { cwd: first.base };

  expect(await notewell(first, ["status"], elsewhere)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("No vault here"),
  });
  expect(await chosen([], { cwd: first.file("birds") })).toBe(first.root);
  expect(await chosen([], { env: { NOTEWELL_VAULT: second.root } })).toBe(second.root);
  expect(await chosen(["--vault", first.root], { env: { NOTEWELL_VAULT: second.root } })).toBe(first.root);
  await daemonOn(first);
  expect(await chosen([], elsewhere)).toBe(first.root);
});

test("text can come from standard input, and a path from the shell", async () => {
  const vault = await vaultWith(NOTES);

  const { paths } = await notewellJson(vault, ["capture", "-"], { input: "- one\n- two\n" });

  expect(vault.read(paths[0])).toMatch(/---\n- one\n- two\n$/);
  expect((await notewellJson(vault, ["links", "./Heron 鹭.md"], { cwd: vault.file("birds") })).path).toBe(
    "birds/Heron 鹭.md",
  );
});

test("wrong usage exits 2 and a failure 1, each with one line and no stack trace", async () => {
  const vault = await vaultWith();
  const cases = [
    [["frobnicate"], 2, /unknown command/],
    [["recall"], 2, /some text or --draft/],
    [["recall", "x", "--limit", "many"], 2, /limit/],
    [["recall", "x", "--since", "yesterday"], 2, /date like/],
    [["remember", "-5 degrees kills basil"], 2, /put -- before/],
    [["remember", "x", "--user", "--topic", "Tea"], 1, /not both/],
    [["remember", " "], 2, /is empty/],
    [["recall", "--draft", "missing.md"], 1, /no such file/],
    [["recall", "--draft", "Paper.pdf"], 1, /is a PDF/],
    [["links", "missing.md"], 1, /not an indexed note/],
    [["undo", "nothing"], 1, /notewell log/],
    [["status", "--vault", join(vault.base, "nowhere")], 1, /no folder/],
    [["init", vault.env.HOME], 1, /home folder/],
    [["capture", "-"], 1, /limit of 1 MB/, { input: "x".repeat(2 ** 20 + 1) }],
    [["log"], 1, /git is not installed/, { env: { PATH: "" } }],
  ];

  for (const [args, code, message, options] of cases) {
    const result = await notewell(vault, [...args, "--json"], options);
    expect(result, args.join(" ")).toMatchObject({ code, stderr: expect.stringMatching(/^notewell: [^\n]+\n$/) });
    expect(JSON.parse(result.stdout).error.message).toMatch(message);
  }
});

test("doctor passes a sound vault and names what is broken in another", async () => {
  const vault = await vaultWith();
  expect(await notewellJson(vault, ["doctor"])).toMatchObject({ ok: true });

  vault.remove(".git");

  expect(await notewell(vault, ["doctor"])).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/FAIL +history +.*notewell init/),
  });
});

test("commands run at the same moment each get their own commit", async () => {
  const vault = await vaultWith();
  const facts = ["one", "two", "three", "four", "five", "six"];

  await Promise.all(facts.map((fact) => notewellJson(vault, ["remember", fact])));

  expect(vault.subjects().slice(0, facts.length).sort()).toEqual(facts.map((fact) => `Remember: ${fact}`).sort());
  expect(vault.git("status", "--porcelain")).toBe("");
});
