import { randomUUID } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { renderAll } from "../../daemon/core/i18n.js";
import { RunReport } from "../../daemon/kernel/run-report.js";
import { vaultWith } from "./vault.js";

// The conversations and skills in these tests are model-written.

export const SKILL = "Notewell/Skills/ship-release/SKILL.md";

export const HAND_WRITTEN = `---
name: brew
description: Brews green tea.
---
# Brew

1. Heat the water to 80 degrees.
2. Steep for two minutes.
`;

export const RELEASE_TALK = [
  "Ship the release. First run `pnpm test`, because a red build must never be tagged. Then tag it with `git tag`. I hate long summaries, keep them to three lines.",
  { text: "Running the tests.", tool: "pnpm test", result: "42 passed" },
  { text: "Tagging.", tool: "git tag v1.4.0", result: "" },
  "Good, then push the tag with `git push --tags` so that CI publishes it.",
  { text: "Pushed. The release is out.", tool: "git push --tags", result: "done" },
];

export const RELEASE_SKILL = {
  name: "ship-release",
  description: "Tests, tags and publishes a release.",
  title: "Ship a release",
  whenToUse: ["The user asks to ship a release."],
  steps: [
    { do: "Run `pnpm test`.", why: "A red build must never be tagged." },
    { do: "Tag it with `git tag {{version}}`.", why: "The tag names the release." },
    { do: "Push the tag with `git push --tags`.", why: "CI publishes it." },
  ],
  pitfalls: [],
  verify: "CI has published the tag.",
  tools: ["git", "pnpm"],
  platforms: [],
  scripts: [],
};

/** A Claude Code transcript. A string is the user's turn, and an object the assistant's. */
export function claudeCodeLines(
  turns,
  { session = randomUUID(), start = new Date(2031, 4, 1, 10), cwd = "/work/shop" } = {},
) {
  const lines = turns.flatMap((turn, at) => {
    const timestamp = new Date(start.getTime() + at * 60_000).toISOString();
    const line = (type, content, part = "") => ({
      type,
      uuid: `${session}-${at}${part}`,
      sessionId: session,
      cwd,
      timestamp,
      message: { role: type, content },
    });
    if (typeof turn === "string") return line("user", turn);
    const { text, tool, result } = turn;
    if (!tool) return line("assistant", [{ type: "text", text }]);
    return [
      line("assistant", [
        { type: "text", text },
        { type: "tool_use", id: `${session}-tool-${at}`, name: "Bash", input: { command: tool } },
      ]),
      line("user", [{ type: "tool_result", tool_use_id: `${session}-tool-${at}`, content: result }], "-result"),
    ];
  });
  return jsonLines(lines);
}

export const jsonLines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");

/** Writes a file beside the vault, and gives its path. */
export function outside(folder, name, content) {
  const file = join(folder.base, "agent", name);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, content);
  return file;
}

export async function learningVault(files = {}, options = {}) {
  const vault = await vaultWith(files, options);
  await vault.engine.repository.open();
  const { loop, service } = vault.engine.features.learning;
  return {
    ...vault,
    /** What a daemon does by itself, first without the model and then with it. */
    learnByRules: () => loop.runRules(new RunReport(false)),
    learnByModel: () => loop.runModel(new RunReport(false)),
    talk: (turns, about = {}) =>
      vault.learn({ files: [outside(vault, `${randomUUID()}.jsonl`, claudeCodeLines(turns, about))] }),
    /** Sends a proposal straight to the gate, as if a model had made it. */
    propose: async (proposal) => {
      const verdict = await service.propose(
        { by: "model", reason: "", evidence: [], ...proposal },
        new RunReport(true),
      );
      return verdict && renderAll(verdict, "en");
    },
    conversations: () => vault.list("Notewell/Conversations"),
    memory: (name = "MEMORY") => vault.read(`Notewell/Memory/${name}.md`),
    configure: (line) => vault.write(".notewell/config.yaml", `format: 1\n${line}\n`),
    /** Everything that was ever committed, messages included. */
    everCommitted: () => vault.git("log", "--all", "-p", "--text"),
  };
}

/** A vault that has learned the release skill from a conversation. */
export async function vaultWithSkill(files = {}) {
  const vault = await learningVault(files);
  const [path] = (await vault.talk(RELEASE_TALK)).conversations;
  const evidence = [{ path, quote: "a red build must never be tagged" }];
  await vault.propose({ kind: "skill", draft: RELEASE_SKILL, evidence });
  return { ...vault, conversation: path, evidence };
}

/** Its conversations take place in no project, so what is learned from them goes to MEMORY.md and USER.md. */
export async function vaultWithNoProject(...setUp) {
  const vault = await learningVault(...setUp);
  return { ...vault, talk: (turns, about = {}) => vault.talk(turns, { cwd: "", ...about }) };
}
