import { OWN_CONTEXT_TAG, type Role } from "../core/conversations/conversation.js";

/** Blocks that an agent adds to a message. Real words may stand before or after them. */
const TAGS = `system-reminder ide_opened_file ide_selection ide_diagnostics local-command-stdout local-command-stderr
  local-command-caveat task-notification command-message command-contents bash-stdout bash-stderr user-prompt-submit-hook
  environment_context user_instructions INSTRUCTIONS skill turn_aborted subagent_notification recommended_plugins
  goal_context codex_internal_context user_shell_command active_memory_plugin relevant-memories memory-context`.split(
  /\s+/,
);

/** At the start of a line or right after another tag: in mid-sentence, it is someone talking about the tag. */
const OPENING = new RegExp(
  `(?<=(?:^|>)[ \\t]{0,20})<(${TAGS.join("|")})(?:\\s[^<>]{0,300})?>|<(system-reminder|${OWN_CONTEXT_TAG})>`,
  "gm",
);
const OWN_OPENING = new RegExp(`<(${OWN_CONTEXT_TAG})>`, "g");

const NOT_SAID = [
  /^\[Request interrupted/,
  /^Stop hook feedback:/,
  /^This session is being continued/,
  /^Caveat: The messages below were generated/,
  /^# AGENTS\.md/,
  /^<(?:environment_context|codex_internal_context)\b/,
];
const NOT_SAID_BY_ANYONE = /^\[CONTEXT (?:COMPACTION|SUMMARY)|^(?:NO_REPLY|HEARTBEAT_OK)$/;
const HERMES_SKILL = /^\[(?:SYSTEM|IMPORTANT): The user has invoked(?: the "([^"\n]{1,100})")?/;
const HERMES_INSTRUCTION =
  /(?:instruction alongside the skill invocation|\nUser instruction): ([^]*?)(?:\n\n\[(?:Runtime note|Loaded as part)|$)/;
const OPENCLAW_CONTEXT = /<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>[^]*?(?:<<<END_OPENCLAW_INTERNAL_CONTEXT>>>|$)/g;
/** A header line, then a JSON block or a paragraph. The bare "Context:" header covers all that follows. */
const OPENCLAW_BLOCK =
  /(?<=^|\n)(?:Context: ⟦openclaw:ctx⟧[^]*|[^\n]{0,300}⟦openclaw:ctx⟧[^\n]*(?:\n```json\n[^]*?(?:\n```(?=\n|$)|$)|(?:\n[^\n]+)*))/g;
const OPENCLAW_TIME = /^\[[A-Z][a-z]{2} \d{4}-\d\d-\d\d \d\d:\d\d[^\]\n]{0,40}\] */;

/** What was really said: a message without the context that an agent, a hook or Notewell itself put into it. */
export function withoutInjected(role: Role, message: string): string {
  if (NOT_SAID_BY_ANYONE.test(message.trim())) return "";
  if (role === "assistant") return trimmed(withoutBlocks(message, OWN_OPENING));
  let text = withoutBlocks(message.replace(/^Context:\n(?=<active_memory_plugin>)/m, ""), OPENING);
  if (NOT_SAID.some((pattern) => pattern.test(text.trimStart()))) return "";
  const skill = HERMES_SKILL.exec(text);
  if (skill) return `${skill[1] ? `/${skill[1]} ` : ""}${HERMES_INSTRUCTION.exec(text)?.[1] ?? ""}`.trim();
  if (/openclaw/i.test(text)) text = text.replace(OPENCLAW_CONTEXT, "").replace(OPENCLAW_BLOCK, "");
  const command =
    /^\s*<command-name>\/?([^<\n]{1,100})<\/command-name>(?:\s*<command-args>([^]*)<\/command-args>)?/.exec(text);
  // A bare command, such as /clear, says nothing.
  if (command) return command[2]?.trim() ? `/${command[1]} ${command[2].trim()}` : "";
  return trimmed(
    trimmed(text)
      .replace(OPENCLAW_TIME, "")
      .replace(/^<bash-input>([^]*)<\/bash-input>$/, "! $1"),
  );
}

/** The first line keeps its indentation, which may be that of code. */
const trimmed = (text: string) => text.replace(/^\s*\n/, "").trimEnd();

function withoutBlocks(text: string, opening: RegExp): string {
  const unclosed = new Set<string>();
  let [kept, done] = ["", 0];
  for (const { index, 1: atLineStart, 2: anywhere } of text.includes("</") ? text.matchAll(opening) : []) {
    const closing = `</${atLineStart ?? anywhere}>`;
    if (index < done || unclosed.has(closing)) continue;
    const end = text.indexOf(closing, index);
    if (end === -1) unclosed.add(closing);
    else [kept, done] = [kept + text.slice(done, index), end + closing.length];
  }
  return kept + text.slice(done);
}
