import { cpSync } from "node:fs";
import { expect, test } from "vitest";
import { vaultWith } from "../support/vault.js";

const SECRET = "My zorblax diagnosis came on Friday, and the doctor explained the treatment at length.";
const PROMPT = { folder: "/work", prompt: "What did the doctor say about my zorblax diagnosis and treatment?" };
const OTHERS = Object.fromEntries(Array.from({ length: 10 }, (_, at) => [`Tea ${at}.md`, `Oolong number ${at}.`]));

const contextOf = async (vault) => (await vault["agent/context"](PROMPT)).text;

test("a copy of a private folder stays private, also under a name that the index has seen before", async () => {
  const vault = await vaultWith({ ...OTHERS, "Journal/Friday.md": SECRET });
  expect(await contextOf(vault)).toContain("zorblax");
  await vault.close();
  vault.rename("Journal", "Diary");
  vault.write(".notewell/config.yaml", "format: 1\nprivateFolders: [Diary]\n");
  const between = vault.open();
  await between.commitEdits();
  await between.close();

  cpSync(vault.file("Diary"), vault.file("Journal"), { recursive: true });

  expect(await contextOf(vault.open())).not.toContain("zorblax");
});

test("an agent does not get words that were removed after the index last looked", async () => {
  const vault = await vaultWith({ ...OTHERS, "Friday.md": SECRET });
  expect(await contextOf(vault)).toContain("zorblax");

  vault.write("Friday.md", "Nothing happened.");

  expect(await contextOf(vault)).not.toContain("zorblax");
});

test("an index that was stopped before it had every file resolves no link", async () => {
  const { engine } = await vaultWith({ "Friday.md": SECRET });

  engine.indexer.halt();

  await expect(engine.index.resolver()).rejects.toThrow(/stopping/);
});
