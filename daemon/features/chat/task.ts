import type { DisplayText, Language } from "../../core/i18n.js";
import type { VaultPath } from "../../core/vault/paths.js";
import type { Ticket } from "../../kernel/writes/pending-changes.js";
import type { Incoming, IncomingFile } from "./adapter.js";

/** One thing to do for the owner. It is saved as data, in a task or behind a button. */
export type Action =
  | { kind: "read"; incoming: Incoming }
  /** `search`: the words may also be a request, so they are searched for too. */
  | { kind: "keep"; text: string; isForwarded?: boolean; search?: string; mayBeMemory?: boolean; earlier?: Undo }
  /** `unkept`: the message, if it is not in the vault yet. */
  | { kind: "page"; text: string; at: number; unkept?: Keep }
  | { kind: "files"; files: IncomingFile[]; text: string; isForwarded: boolean }
  | { kind: "remember"; text: string; typed: string }
  | { kind: "undo"; change: string; what: string; isRedo?: boolean; then?: Action }
  | { kind: "find" | "ask"; query: string; typed?: string; exclude?: VaultPath[] }
  | { kind: "run"; name: string; text: string; typed: string }
  | { kind: "review"; id: string; shown: string; isYes: boolean }
  | { kind: "write"; id: string; digest: string; isYes: boolean }
  | { kind: "help" | "digest" | "reviews" | "skills" };

export type ActionOf<Kind extends Action["kind"]> = Action & { kind: Kind };
export type Keep = Extract<Action, { kind: "keep" }>;
export type Undo = Extract<Action, { kind: "undo" }>;

/** A button. Typing its `word` does the same. */
export interface Choice {
  label: DisplayText;
  word?: "undo" | "keep" | "yes" | "no";
  action: Action;
}

export interface Reply {
  text: DisplayText;
  choices?: Choice[];
  /** The notes that it quotes. It is not sent if one has become private while it waited. */
  sources?: VaultPath[];
  /** It shows what would be sent elsewhere, so comment marks in it are part of the text. */
  isExact?: boolean;
}

export interface Outcome {
  replies: Reply[];
  next?: Action[];
}

/** Where a reply goes. */
export interface Address {
  bot: string;
  chat: string;
  language: Language;
  /** The owner's message that it answers. */
  message?: string | undefined;
}

export interface Task extends Address {
  /** The task's change is made under this id, so that doing the task again cannot make a second one. */
  ticket: Ticket;
  action: Action;
  /** How often it was begun. */
  tries: number;
  notBefore?: number;
  /** The owner has been told that it is delayed. */
  isToldLate?: boolean;
}

/** These hold the owner's words, so they are tried until they succeed. */
export const holdsWords = ({ action }: Task) => ["read", "keep", "page", "files", "remember"].includes(action.kind);

export const say = (text: DisplayText, ...choices: Choice[]): Outcome => ({ replies: [{ text, choices }] });
