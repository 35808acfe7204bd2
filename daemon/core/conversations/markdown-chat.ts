import { dateIn } from "../notes/dates.js";
import { readProperties } from "../notes/properties.js";
import { piecesOf } from "../text/code-spans.js";
import { cleanText } from "../text/lines.js";
import type { Role } from "./conversation.js";

export interface MarkdownChat {
  title: string | undefined;
  /** YYYY-MM-DD */
  date: string | undefined;
  project: string | undefined;
  preface: string;
  messages: { role: Role; text: string }[];
}

const USER = "user|human|you|me|prompt|用户|用戶|我|你|提问";
const ASSISTANT =
  "assistant|ai|bot|agent|model|response|claude(?: code)?|chatgpt|gpt(?:-[\\w.]+)?|codex|gemini|copilot|deepseek|kimi|grok|qwen|hermes|openclaw|助手|助理|ai ?助手|回答|豆包|通义千问";
const SPEAKER = `(?:\\p{Extended_Pictographic}\\S{0,8} )?(?:(?<user>${USER})|${ASSISTANT})(?: said| ?说)?(?: ?[(（][^)）\\n]{0,40}[)）]| [·-] \\d[\\d :/-]{0,30})?`;
/** The ways to name a speaker. A chat keeps to one, so a `User:` inside a reply under headings is only text. */
const LABELS = [
  `^#{1,6} +[*_]{0,3}${SPEAKER}[:：]?[*_]{0,3}[:：]?\\s*$`,
  `^[*_]{1,3}${SPEAKER}(?: ?[:：][*_]{1,3}|[*_]{1,3} ?[:：]|[*_]{1,3}\\s*$) *`,
  `^${SPEAKER} ?[:：] *`,
].map((pattern) => new RegExp(pattern, "iu"));

/** More than this above the first speaker makes it a note that quotes a chat. */
const LONGEST_PREFACE = 1000;

/** Reads a chat that was pasted or saved as text. Gives nothing unless the user speaks and an assistant answers. */
export function readMarkdownChat(source: string): MarkdownChat | undefined {
  const all = cleanText(source).split("\n");
  const { lineCount, values } = readProperties(all);
  const lines = all.slice(lineCount);
  const inCode = codeLines(lines);
  const first = lines.findIndex((line, at) => !inCode.has(at) && LABELS.some((label) => label.test(line)));
  const label = LABELS.find((each) => each.test(lines[first] ?? ""));
  const above = lines.slice(0, first).join("\n").trim();
  if (!label || above.length > LONGEST_PREFACE) return undefined;

  const messages: { role: Role; lines: string[] }[] = [];
  lines.forEach((line, at) => {
    const match = at >= first && !inCode.has(at) && label.exec(line);
    if (match) messages.push({ role: match.groups!.user ? "user" : "assistant", lines: [line.slice(match[0].length)] });
    else messages.at(-1)?.lines.push(line);
  });
  const asked = messages.findIndex(({ role }) => role === "user");
  if (asked === -1 || !messages.slice(asked).some(({ role }) => role === "assistant")) return undefined;
  const heading = /^# +(.+)/.exec(above);
  return {
    title: values.get("title")?.[0] ?? heading?.[1],
    date: dateIn((values.get("date") ?? values.get("created"))?.[0] ?? above),
    project: values.get("project")?.[0],
    preface: withoutRule(above.slice(heading?.[0].length)),
    messages: messages.map(({ role, lines: said }) => ({ role, text: withoutRule(said.join("\n")) })),
  };
}

/** Exporters put a rule between turns. */
function withoutRule(text: string): string {
  return text
    .trim()
    .replace(/(?:^|\n)-{3,80}$/, "")
    .trimEnd();
}

function codeLines(lines: string[]): Set<number> {
  const inCode = new Set<number>();
  let at = 0;
  for (const { type, text } of piecesOf(lines.join("\n")).pieces) {
    if (type === "code") inCode.add(at);
    if (text.endsWith("\n")) at++;
  }
  return inCode;
}
