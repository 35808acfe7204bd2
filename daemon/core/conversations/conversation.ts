import type { Project } from "../projects/project.js";

export type Role = "user" | "assistant";

export interface ToolCall {
  name: string;
  /** The tool's input. `result` is the start of its output. */
  input: string;
  result?: string;
  failed?: boolean;
}

/** One message, with the tool calls that follow it. */
export interface Turn {
  /** The id stays the same wherever this message appears again: in a moved file, a fork or a later export. */
  id: string;
  role: Role;
  text: string;
  at?: number | undefined;
  tools: ToolCall[];
  /** The id of the turn that this one was split from. If that turn is already archived, so are these words. */
  partOf?: string;
}

/** A conversation, or the next part of a long one. */
export interface Conversation {
  source: string;
  id: string;
  title?: string | undefined;
  /** The folder that the agent worked in. */
  project?: string | undefined;
  /** The project that the folder belonged to when the conversation was archived. */
  repository?: Project | undefined;
  /** Other folders that the agent worked in later. */
  laterFolders?: string[] | undefined;
  startedAt?: number | undefined;
  /** The text above the first turn of a Markdown chat. */
  preface?: string | undefined;
  /** Archived, but not learned from: a scheduled job, a program's session, a group chat, or one marked as not to be remembered. */
  isOffRecord?: boolean | undefined;
  turns: Turn[];
  /** The ids of turns that the user took back. */
  rewound?: string[];
  /** The time of the latest turn, even a rewound one. It distinguishes an old copy of a transcript from a newer one. */
  lastAt?: number | undefined;
  /** True if `turns` is complete and the source deletes rewound turns, so that a missing turn was rewound. */
  isWhole?: boolean;
}

/** Starts a turn that may be the user's words, but that a tool or a page could have forged. Nothing is learned from it. */
export const UNCONFIRMED_MARK = "⚙ A tool's result gives this as your words, which could not be confirmed:";

/** Everything that Notewell gives an agent is wrapped in this tag, so that it is not imported again from the transcript. */
export const OWN_CONTEXT_TAG = "notewell-context";
