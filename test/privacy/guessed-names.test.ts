import { expect, test } from "vitest";
import { SETTINGS_PATH } from "../../daemon/core/vault/settings.js";
import { toolsOf } from "../support/agents.js";
import { TEST_MODEL, vaultWith } from "../support/vault.js";

/** Two of these differ only in what is hidden from agents. */
const notesAbout = (name, label, chinese) => ({
  [SETTINGS_PATH]: "format: 1\nprivateFolders: [Journal]\n",
  [`Journal/${name}.md`]: `All about the ${name}.\n`,
  [`Journal/${chinese}.md`]: "私事。\n",
  "Kiln.md": `The kiln was hot all week, see [[${name}|${label}]] and [[Glaze]].\n`,
  "Glaze.md": "Wood ash melts into a runny green glass.\n",
  "Rest.md": `# Rest\n\n## After [[${name}|${label}]]\n\nSleep for two days.\n`,
  "Board.canvas": JSON.stringify({ nodes: [{ id: "a", type: "text", text: `Plans, see [[${name}|${label}]].` }] }),
  "Path.md": `It is all in \`Journal/${name}.md\` now.\n`,
  "Code.md": `Type \`[[${name}]]\` to link it.\n`,
  "Reference.md": `Read [this][1].\n\n[1]: Journal/${encodeURIComponent(name)}.md\n`,
  "Order.md": `The custom was a lawyer first and a divorce after, see [[${name}]].\n`,
  "窑.md": `窑烧了一整周，见[这篇](Journal/${encodeURIComponent(chinese)}.md)。\n`,
  "Estate.md": "The lawyer signed the lease.\n",
});

test("an agent's search gives the same whether or not it has guessed a private note's name", async () => {
  const right = await vaultWith(notesAbout("Divorce lawyer", "custody", "离婚协议"));
  const wrong = await vaultWith(notesAbout("Biopsy result", "scan", "体检报告"));
  const guesses = [
    ...["divorce", "divorce lawyer", "divor", "custody", "离婚协议", "what do I have on divorce?"],
    ...['"divorce lawyer" kiln', "kiln -divorce", "kiln custody", "sleep -divorce", '"see divorce"'],
  ];

  for (const query of guesses) {
    expect(await toolsOf(right)("recall", { query }), query).toBe(await toolsOf(wrong)("recall", { query }));
  }
  expect(await toolsOf(right)("recall", { query: "kiln" })).toContain("see (a private note) and [[Glaze]]");
  expect(await toolsOf(right)("recall", { query: "lawyer" })).toContain("Estate.md");
  expect(await right.paths("custody")).toContain("Kiln.md");
});

test("a word of a private note's name is still found where an open note says it too", async () => {
  const vault = await vaultWith({
    ...notesAbout("Divorce lawyer", "custody", "离婚协议"),
    "Estate.md": "## Lease\n\nThe lawyer signed it.\n\n## Fees\n\nThe lawyer's fee is in [[Divorce lawyer]].\n",
  });

  const found = await toolsOf(vault)("recall", { query: "lawyer" });

  expect(found).toContain("The lawyer signed it.");
  expect(found).toContain("The lawyer's fee is in (a private note).");
});

test.each([
  [
    "a heading",
    "## Choosing a lawyer\n\nAsk about fees.\n\n## Other\n\nSee [[Divorce lawyer]].",
    '"choosing a lawyer"',
  ],
  ["a Chinese heading", "## 离婚流程\n\n先去登记。\n\n## 其他\n\n见[[离婚协议]]。", "离婚"],
  ["an alias", "---\naliases: [Divorce checklist]\n---\nSee [[Divorce lawyer]].", '"divorce checklist"'],
  ["an address", "Read [this](https://example.com/firing), see [[Divorce lawyer]].", "https://example.com/firing"],
  ["part of a name", "It is written in JavaScript, see [[Divorce lawyer]].", "script"],
])("an open note that links to a private one is still found by %s", async (_, text, query) => {
  const vault = await vaultWith({ ...notesAbout("Divorce lawyer", "custody", "离婚协议"), "Open.md": text });

  expect(await toolsOf(vault)("recall", { query })).toContain("Open.md");
});

test("an agent does not find a hidden link by its meaning", async () => {
  const notes = { ...notesAbout("Divorce lawyer", "custody", "离婚协议"), "Monday.md": "Call [[Divorce lawyer]].\n" };
  const vault = await vaultWith(notes, { env: TEST_MODEL });
  await vault.engine.semantic.catchUp();
  const query = "attorney for ending a marriage";

  expect(await vault.paths(query, { routes: ["semantic"] })).toContain("Monday.md");
  const found = await toolsOf(vault)("recall", { query });

  expect(found).toContain("Estate.md");
  expect(found).not.toContain("Monday.md");
});
