import { isAbsolute } from "node:path";
import { parseArgs } from "node:util";
import { detailOf, NotewellError } from "../../core/errors.js";
import { defineMessages, type DisplayText, render } from "../../core/i18n.js";
import { fitContext } from "../../features/agents/fit-context.js";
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
const KEPT_OF_PROMPT = 20_000;
const OPTIONS = { vault: { type: "string" }, home: { type: "string" }, agent: { type: "string" } } as const;

/** Claude Code counts characters and Codex bytes, of which a Chinese character has three. Codex's limit suits both. */
const MAX_CONTEXT = 10_000;
const fitsClaudeCode = (text: string) => text.length <= MAX_CONTEXT;
const fitsCodex = (text: string) => Buffer.byteLength(text) <= MAX_CONTEXT;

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
    const fits = agent === "claude-code" ? fitsClaudeCode : fitsCodex;
    await answer(await readEvent(), typeof vault === "string" ? vault : undefined, fits);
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

async function answer(
  event: Record<string, unknown>,
  given: string | undefined,
  fits: (text: string) => boolean,
): Promise<void> {
  const field = (name: string) => (typeof event[name] === "string" ? event[name] : undefined);
  const [name, file, prompt] = [field("hook_event_name"), field("transcript_path"), field("prompt")];
  const device = new Device(process.env);
  const root = findVaultRoot(given, device);
  const isPrompt = name === "UserPromptSubmit" && prompt !== undefined && field("source") !== "system";
  if (name === "SessionStart" || isPrompt) {
    const { text } = await contextFrom(root, device, {
      folder: field("cwd") ?? process.cwd(),
      ...(isPrompt && { prompt: endsOf(prompt) }),
    });
    if (text) {
      const additionalContext = fitContext(text, fits);
      const json = JSON.stringify({ hookSpecificOutput: { hookEventName: name, additionalContext } });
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

/** What lies between the ends of a long prompt was pasted, and could take the request over its limit. */
function endsOf(prompt: string): string {
  if (prompt.length <= 2 * KEPT_OF_PROMPT) return prompt;
  return `${prompt.slice(0, KEPT_OF_PROMPT)}\n${prompt.slice(-KEPT_OF_PROMPT)}`;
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
