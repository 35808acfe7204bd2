import { isAbsolute } from "node:path";
import { parseArgs } from "node:util";
import { detailOf, NotewellError } from "../../core/errors.js";
import { defineMessages, type DisplayText, render } from "../../core/i18n.js";
import type { Input, RawOutput } from "../../features/api.js";
import { queueTranscript } from "../../features/learning/node/transcript-queue.js";
import { terminalLanguage } from "../../node/cli/language.js";
import { bytesWithin } from "../bytes-within.js";
import { Device, findVaultRoot, readDaemonCard } from "../find-daemon.js";
import { askDaemon } from "../http/client.js";

const messages = defineMessages("hook", {
  tooSlow: ["no answer in time; `notewell start` makes it quick", "未能及时响应；运行 `notewell start` 可以加快速度"],
  tooLarge: ["the event is over 20 MB", "事件超过了 20 MB"],
  notAnEvent: ["standard input is not a hook event in JSON", "标准输入不是 JSON 格式的钩子事件"],
});

/** This is well within the ten seconds that `connect` allows the hook. */
const MAX_MS = 6000;
/** With no daemon, a first index stops after this long, which leaves time to save it and answer. */
const MAX_INDEXING_MS = 3500;
const MAX_INPUT_BYTES = 20 * 1024 * 1024;
const KEPT_OF_TEXT = 20_000;
const OPTIONS = { vault: { type: "string" }, home: { type: "string" }, agent: { type: "string" } } as const;

/** Answers one hook event of Claude Code or Codex. Whatever goes wrong, the conversation goes on without us. */
export async function hook(args: string[]): Promise<void> {
  const giveUp = (cause: DisplayText) =>
    process.stderr.write(`notewell hook: ${render(cause, terminalLanguage())}\n`, () => process.exit(0));
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => process.exit(0));
  process.on("uncaughtException", (error) => giveUp(detailOf(error)));
  setTimeout(() => giveUp(messages.tooSlow()), MAX_MS).unref();
  try {
    const { vault, home, agent } = parseArgs({ args, options: OPTIONS, strict: false }).values;
    if (typeof home === "string") process.env.NOTEWELL_HOME = home;
    // A limit in bytes suits any agent, but would give Claude Code only a third as much Chinese.
    await answer(await readEvent(), typeof vault === "string" ? vault : undefined, agent !== "claude-code");
  } catch (error) {
    giveUp(detailOf(error));
  }
}

async function readEvent(): Promise<Record<string, unknown>> {
  const bytes = await bytesWithin(process.stdin, MAX_INPUT_BYTES);
  if (!bytes) throw new NotewellError("too-large", messages.tooLarge());
  try {
    return { ...(JSON.parse(new TextDecoder().decode(bytes)) as object) };
  } catch {
    throw new NotewellError("invalid", messages.notAnEvent());
  }
}

async function answer(event: Record<string, unknown>, given: string | undefined, countsBytes: boolean): Promise<void> {
  const [name, file] = [textIn(event, "hook_event_name"), textIn(event, "transcript_path")];
  const device = new Device(process.env);
  const root = findVaultRoot(given, device);
  const occasion = occasionOf(event, countsBytes);
  if (occasion) {
    // A subagent has the session's id, but none of its context.
    const session = [textIn(event, "session_id"), textIn(event, "agent_id")].filter(Boolean).join(" ");
    const folder = textIn(event, "cwd") ?? process.cwd();
    const { text } = await contextFrom(root, device, { ...occasion, folder, ...(session && { session }) });
    if (text) {
      const json = JSON.stringify({ hookSpecificOutput: { hookEventName: name, additionalContext: text } });
      process.stdout.write(`${process.platform === "win32" ? asAscii(json) : json}\n`);
    }
  }
  // The transcript is queued from the session's start, so that a memory which the agent saves can cite it.
  if (file && isAbsolute(file) && ["SessionStart", "Stop", "SessionEnd"].includes(name ?? "")) {
    queueTranscript(device, root, { file, hasEnded: name === "SessionEnd", at: Date.now() });
  }
}

/** PowerShell on Windows may pass a program's output through the console's code page. */
const asAscii = (json: string) =>
  json.replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);

function textIn(record: unknown, name: string): string | undefined {
  const value = (record as Record<string, unknown> | null | undefined)?.[name];
  return typeof value === "string" ? value : undefined;
}

/** What to ask the vault, or nothing for an event that gets no answer. */
function occasionOf(event: Record<string, unknown>, countsBytes: boolean): Input<"agent/context"> | undefined {
  const [name, source] = [textIn(event, "hook_event_name"), textIn(event, "source")];
  const [prompt, error] = [textIn(event, "prompt"), textIn(event, "error")];
  if (name === "SessionStart") return { countsBytes, ...(source && { source }) };
  if (name === "UserPromptSubmit" && prompt !== undefined && source !== "system") return { prompt: endsOf(prompt) };
  if (name !== "PostToolUseFailure" || !error || event.is_interrupt === true) return undefined;
  return { failure: { command: endsOf(textIn(event.tool_input, "command") ?? ""), error: endsOf(error) } };
}

/** What lies between the ends of a long prompt or log says least, and could take the request over its limit. */
function endsOf(text: string): string {
  if (text.length <= 2 * KEPT_OF_TEXT) return text;
  return `${text.slice(0, KEPT_OF_TEXT)}\n${text.slice(-KEPT_OF_TEXT)}`;
}

async function contextFrom(
  root: string,
  device: Device,
  input: Input<"agent/context">,
): Promise<RawOutput<"agent/context">> {
  const card = readDaemonCard({ root });
  const answered = card && (await askDaemon(card, "agent/context", input));
  if (answered) return answered as RawOutput<"agent/context">;
  const { withoutDaemon } = await import("../one-command.js");
  const { findVault } = await import("../daemon-access.js");
  return withoutDaemon(
    findVault(root, device),
    device,
    () => undefined,
    (operations) => operations["agent/context"](input),
    MAX_INDEXING_MS,
  );
}
