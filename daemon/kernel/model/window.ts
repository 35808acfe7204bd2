import { ModelFailure, type ModelRequest, type PreparedCall } from "../ports/model.js";
import { tokensIn } from "./ask-for-json.js";
import type { ModelSettings } from "./connection.js";
import { modelMessages } from "./messages.js";

/** With a smaller window, the instructions leave little room for a conversation. */
export const AMPLE_WINDOW = 16_000;
const INSTRUCTION_TOKENS = 2500;
/** The rest of the window is for what is already known, the turns before, and the reply. */
const MATERIAL_SHARE = 0.45;
const CHARACTERS_PER_TOKEN = 2.5;
const MIN_MATERIAL_LENGTH = 1500;
const REPLY_TOKENS = { least: 200, usual: 1000 };

const CJK = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/gu;
/** Tokenizers split text into about these pieces before they look anything up, so each costs a token or more. */
const PIECE = /[^\s\p{L}\p{N}]?[\p{L}\p{M}]+|\p{N}{1,3}|[^\s\p{L}\p{N}]+/gu;

/** Estimates on the low side, for deciding that a prompt cannot fit or was not read whole. */
export function fewestTokensIn(text: string): number {
  const others = text.replace(CJK, "");
  return Math.floor(0.9 * (others.match(PIECE)?.length ?? 0) + 0.4 * (text.length - others.length));
}

/** The words that a model must read. Tools and schemas are left out, because each server words them its own way. */
export function promptOf({ system, messages }: ModelRequest): string {
  const parts = messages.flat().map((message) => (typeof message === "string" ? message : message.text));
  return [system, ...parts].join("\n");
}

/** How many tokens a prompt and its reply may have together. It is `Infinity` if nobody has said. */
export function windowOf({ window = Infinity, windows = {} }: ModelSettings, model: string): number {
  return Math.min(window, Object.hasOwn(windows, model) ? windows[model]! : Infinity);
}

/** How many characters of a long text both connected models can be shown at once. */
export function lengthThatFits(connection: ModelSettings): number {
  const window = Math.min(windowOf(connection, connection.cheap), windowOf(connection, connection.strong));
  return Math.max(MIN_MATERIAL_LENGTH, (window - INSTRUCTION_TOKENS) * MATERIAL_SHARE * CHARACTERS_PER_TOKEN);
}

/** Lowers the output limit to the room that the prompt leaves. Throws if it leaves none, since a server may cut it. */
export function fittedOutput(
  request: ModelRequest,
  { wanted, needed }: PreparedCall["outputTokens"],
  connection: ModelSettings,
): PreparedCall["outputTokens"] {
  const model = connection[request.tier];
  const window = windowOf(connection, model);
  if (window === Infinity) return { wanted, needed };
  const prompt = promptOf(request);
  const tokens = fewestTokensIn(prompt);
  if (window - tokens < REPLY_TOKENS.least) {
    throw new ModelFailure("reply", modelMessages.overWindow({ model, tokens, window }));
  }
  const room = Math.max(window - tokensIn(prompt), Math.min(REPLY_TOKENS.usual, window - tokens));
  return { wanted: Math.min(wanted, room), needed: Math.min(needed, room) };
}
