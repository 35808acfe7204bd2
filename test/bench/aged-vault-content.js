import { execFileSync } from "node:child_process";
import { mkdirSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** What a young vault holds. Age multiplies everything but the user's notes. */
export const YOUNG = { commits: 2000, memories: 200, skills: 10, conversations: 200 };
const NOTES = 300;
const TOPICS = 10;
const HOUR_MS = 3_600_000;

let seed = 1;
const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
const VOCABULARY = Array.from({ length: 5000 }, () =>
  Array.from({ length: 3 }, () => "bdgklmnprst"[below(11)] + "aeiou"[below(5)]).join(""),
);
export const words = (count) => Array.from({ length: count }, () => VOCABULARY[below(VOCABULARY.length)]).join(" ");

/** Sets the vault up, with a remote and a watched folder of transcripts that are all archived. */
export async function fillVault(vault, age) {
  const remote = join(vault.base, "remote.git");
  for (let at = 0; at < NOTES; at++) vault.write(`Notes/Note ${at}.md`, `${words(80)}.\n`);
  await vault.notewell("init", "--no-starter-skills");
  await addHistory(vault, age);
  await vault.git(["init", "--bare", "--initial-branch=main", remote], vault.base);
  await vault.notewell("sync", "remote", remote);
  await vault.notewell("learn", "--remote-is-private");
  await vault.notewell("learn", "--watch", writeTranscripts(vault, age * YOUNG.conversations));
  await vault.notewell("learn");
  await vault.notewell("skill", "feedback", "skill-0", "--worked");
  await vault.notewell("sync");
}

/** One commit for each memory and skill, as Notewell would have made it, among edits to the notes. */
async function addHistory(vault, age) {
  const [commits, memories, skills] = [YOUNG.commits, YOUNG.memories, YOUNG.skills].map((count) => count * age);
  const branch = (await vault.git(["symbolic-ref", "HEAD"])).trim();
  const today = new Date().toISOString().slice(0, 10);
  const topics = Array.from({ length: TOPICS }, (_, at) => `# Topic ${at}\n\n`);
  const data = (text) => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const stream = [];
  for (let at = 0; at < commits; at++) {
    const id = `x${at.toString(36).padStart(7, "0")}`;
    const lesson = (subject, text) =>
      `Learn: ${text}\n\nNotewell-Change: ${id}\nNotewell-Actor: notewell\nNotewell-Action: learn\n` +
      `Notewell-Subject: ${subject}\nNotewell-Lesson: ${text}\n`;
    let [message, path, text] = ["Edit a note\n", `Notes/Note ${at % NOTES}.md`, `${words(80)}.\n`];
    if (at % (commits / memories) === 0) {
      const [topic, memory] = [below(TOPICS), `The ${words(8)}.`];
      topics[topic] += `- ${memory} (${today}, told directly) ^m-${id}\n`;
      [message, path, text] = [lesson("memory", memory), `Notewell/Memory/Topic ${topic}.md`, topics[topic]];
    } else if (at % (commits / skills) === 1) {
      const name = `skill-${Math.floor(at / (commits / skills))}`;
      [message, path] = [lesson(`skill ${name}`, words(6)), `Notewell/Skills/${name}/SKILL.md`];
      text =
        `---\nname: ${name}\ndescription: Does ${words(3)}.\nmetadata:\n  made-by: notewell\n---\n` +
        `# Skill\n\n## Steps\n\n1. ${words(10)}\n   Why: ${words(6)}\n`;
    }
    stream.push(
      `commit ${branch}\ncommitter Bench <bench@example.com> ${Math.floor(Date.now() / 1000)} +0000\n${data(message)}`,
      `${at === 0 ? `from ${branch}^0\n` : ""}M 100644 inline ${path}\n${data(text)}`,
    );
  }
  execFileSync("git", ["fast-import", "--quiet"], { cwd: vault.root, env: vault.env, input: stream.join("") });
  await vault.git(["reset", "--quiet", "--hard"]);
}

/** Claude Code's logs, one an hour, of which the last ended a day ago. */
function writeTranscripts(vault, count) {
  const folder = join(vault.base, "transcripts");
  for (let at = 0; at < count; at++) {
    const [sessionId, project] = [crypto.randomUUID(), join(folder, `project-${at % TOPICS}`)];
    const date = new Date(Date.now() - (24 + count - at) * HOUR_MS);
    const records = Array.from({ length: 8 }, (_, turn) => {
      const role = turn % 2 === 0 ? "user" : "assistant";
      const content = role === "user" ? `${words(20)}.` : [{ type: "text", text: `${words(60)}.` }];
      const [uuid, parentUuid] = [`${sessionId}-${turn}`, turn === 0 ? null : `${sessionId}-${turn - 1}`];
      return { type: role, sessionId, uuid, parentUuid, timestamp: date.toISOString(), message: { role, content } };
    });
    const file = join(project, `${sessionId}.jsonl`);
    mkdirSync(project, { recursive: true });
    writeFileSync(file, records.map((record) => `${JSON.stringify(record)}\n`).join(""));
    utimesSync(file, date, date);
  }
  return folder;
}
