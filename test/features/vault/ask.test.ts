import { expect, test } from "vitest";
import { toolsOf } from "../../support/agents.js";
import { connected, raw, says } from "../../support/model-server.js";
import { notewell } from "../../support/program.js";
import { notesIn, vaultWith } from "../../support/vault.js";

// These notes and questions are model-written.

const TOKEN = `ghp_${"a1B2c3D4e5F6".repeat(3)}`;
const PORT = "What port does the staging server use?";
const NOTES = {
  "Servers.md": "The staging server listens on 8443. Production uses 443.\n",
  "Backups.md": "Backups of the staging server are kept for thirty days.\n",
};
const WITH_JOURNAL = {
  ".notewell/config.yaml": "privateFolders: [Journal]\n",
  "Journal/Zebrafinch.md":
    "The staging server outage made Doctor Quillon double my dose of marmosetine, and I have not slept well since.\n",
  "Servers.md": `The staging server listens on 8443, see [[Zebrafinch|the larkspur day]]. Its token is ${TOKEN}\n`,
};

/** The number under which the model was shown a note's passage. */
const numberOf = (body, path) => Number(new RegExp(`number="(\\d+)" note="${path}"`).exec(body.messages[0].content)[1]);
const answering =
  (...sentences) =>
  (body) => ({
    sentences: sentences.map(([text, path, quote]) => ({ text, evidence: [{ passage: numberOf(body, path), quote }] })),
  });
const LISTENS = ["Staging uses port 8443.", "Servers.md", "listens on 8443"];
const INVENTED = ["Staging uses port 9000.", "Servers.md", "listens on 9000"];

async function withModel(files = NOTES, options = {}) {
  const vault = notesIn(files);
  return { vault, model: await connected(vault, options) };
}

test("each sentence ends with markers that count into the sources", async () => {
  const { vault, model } = await withModel();
  model.reply(answering(["Its backups are kept for 30 days.", "Backups.md", "kept for thirty days"], LISTENS));

  const reply = await vault.ask({ question: PORT });

  expect(reply.state).toBe("answered");
  expect(reply.answer).toBe("Its backups are kept for 30 days. [1] Staging uses port 8443. [2]");
  expect(reply.sources).toMatchObject(
    ["Backups.md", "Servers.md"].map((path) => ({ path, startLine: 1, endLine: 1, text: NOTES[path].trim() })),
  );
});

test("a sentence that its source does not bear out is dropped, and a notice says so", async () => {
  const { vault, model } = await withModel();
  model.reply(answering(INVENTED, LISTENS));

  const reply = await vault.ask({ question: PORT });

  expect(reply).toMatchObject({ answer: "Staging uses port 8443. [1]", sources: [{ path: "Servers.md" }] });
  expect(reply.notices).toContainEqual(expect.stringContaining("Left out: 1 sentence"));
  expect(model.requests).toHaveLength(1);
});

test("if no sentence is left, the model is told why, once, and then there is no answer", async () => {
  const { vault, model } = await withModel();
  model.reply(answering(INVENTED), answering(LISTENS), answering(INVENTED), answering(INVENTED));

  expect((await vault.ask({ question: PORT })).state).toBe("answered");
  expect(model.requests[1].prompt).toContain("no quote that stands");
  const reply = await vault.ask({ question: PORT });

  expect(reply).toMatchObject({ state: "nothing", answer: "The vault does not say." });
  expect(JSON.stringify(reply)).not.toContain("9000");
});

test("if the vault does not say, the answer says so in the question's language", async () => {
  const { vault, model } = await withModel();
  model.reply({ sentences: [] });

  expect(await vault.ask({ question: "Who pays for the staging server?" })).toMatchObject({ state: "nothing" });
  expect(await vault.ask({ question: "鲸鱼睡多久？", language: "en" })).toMatchObject({
    state: "nothing",
    answer: "笔记库中没有这个问题的答案。",
    sources: [],
  });
  expect(model.requests).toHaveLength(1);
});

test("an answer in prose is checked like any other", async () => {
  const { vault, model } = await withModel({ "Servers.md": NOTES["Servers.md"] });
  model.reply(says("The staging server listens on 8443 [1]. It runs in Frankfurt [1]. It listens on 8443 [7]."));

  expect((await vault.ask({ question: PORT })).answer).toBe("The staging server listens on 8443. [1]");
});

test("with no model there are the sources, private ones too, within the filters", async () => {
  const vault = notesIn(WITH_JOURNAL);

  const reply = await vault.ask({ question: PORT });

  expect(reply).toMatchObject({ state: "no-model", answer: expect.stringContaining("connect model") });
  expect(reply.sources.map(({ path }) => path).sort()).toEqual(["Journal/Zebrafinch.md", "Servers.md"]);
  expect((await vault.ask({ question: PORT, exclude: ["Journal"] })).sources).toHaveLength(1);
});

test("private notes, links to them and secrets do not reach the model, and the user gets their own words", async () => {
  const { vault, model } = await withModel(WITH_JOURNAL);
  model.reply(answering(LISTENS));

  const reply = await vault.ask({ question: `${PORT} See [[Zebrafinch]].` });

  expect(model.requests[0].prompt).toContain("8443, see (a private note)");
  expect(model.requests[0].prompt).not.toMatch(/zebrafinch|quillon|larkspur|marmosetine|ghp_/i);
  expect(reply.sources).toMatchObject([{ text: WITH_JOURNAL["Servers.md"].trim() }]);
  expect(reply.notices).toContainEqual(expect.stringContaining("Private notes match too"));
  expect((await vault.ask({ question: "Who is Quillon?" })).answer).toContain("Outside its private notes");
});

test("a question that repeats a private note is not sent, and nor is any while the settings are broken", async () => {
  const { vault, model } = await withModel(WITH_JOURNAL);

  await expect(vault.ask({ question: WITH_JOURNAL["Journal/Zebrafinch.md"] })).rejects.toThrow("repeats the private");
  vault.write(".notewell/config.yaml", "privateFolders: [Journal\n");
  await expect(vault.ask({ question: PORT })).rejects.toThrow("config.yaml");

  expect(model.requests).toEqual([]);
});

test("an agent gets the answer or the passages, and nothing private either way", async () => {
  const vault = await vaultWith(WITH_JOURNAL);
  const use = toolsOf(vault);
  const without = await use("ask", { question: PORT });
  (await connected(vault)).reply(answering(LISTENS));
  const answered = await use("ask", { question: PORT });

  expect(without).toMatch(/No model is connected[^]*Servers\.md, lines 1-1/);
  expect(answered).toMatch(/Staging uses port 8443\. \[1\]\n\n\[1\] Servers\.md, lines 1-1/);
  expect(without + answered).not.toMatch(/zebrafinch|quillon|larkspur|ghp_|private notes/i);
});

test("a model that fails, or a budget that is spent, is an error that names the cause", async () => {
  const { vault, model } = await withModel();
  model.reply(raw({ status: 401, error: "no" }));
  await expect(vault.ask({ question: PORT })).rejects.toThrow(/not answered: .*key/);

  const poor = await withModel(NOTES, { dailyCap: 0.0001 });
  await expect(poor.vault.ask({ question: PORT })).rejects.toThrow(/not answered: .*daily cap/);
  expect(poor.model.requests).toEqual([]);
});

test("the command prints the answer as inert text, above its numbered sources", async () => {
  const vault = await vaultWith(NOTES);
  const model = await connected(vault);
  model.reply(answering(["Staging uses\u001b\u0007 port\r\u202e 8443.", ...LISTENS.slice(1)]));

  const { stdout, code } = await notewell(vault, ["ask", ...PORT.split(" ")]);

  expect(code).toBe(0);
  expect(stdout).toContain("Staging uses port 8443. [1]\n\nSources\n\n1. Servers");
});
