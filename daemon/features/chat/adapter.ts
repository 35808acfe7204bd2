import type { DisplayText } from "../../core/i18n.js";

export interface IncomingFile {
  /** What `download` needs. It must survive a restart. */
  ref: string;
  name: string;
  size?: number;
}

/** A message or a button's press, as plain data that can be saved. */
export interface Incoming {
  /** The same however often, and by whichever way, it is delivered. An edit has an id of its own. */
  id: string;
  chat: string;
  isGroup: boolean;
  sender: string;
  /** When it was sent, in milliseconds. */
  date: number;
  /** The words as they were typed, or a file's caption. A link that hides its address is given as Markdown. */
  text: string;
  files: IncomingFile[];
  /** The `data` of the button that was pressed. */
  button?: string;
  /** The platform's id of this message, and of the one that it answers. */
  message?: string;
  replyTo?: string;
  isForwarded?: boolean;
  isEdit?: boolean;
  /** It was found after later messages had been handled. The mailbox sets this. */
  isLate?: boolean;
  /** Names a kind of message whose content cannot be read, such as a poll. */
  unsupported?: string;
  /** The language of the sender's app, as a tag such as `zh-hans`. */
  language?: string;
}

export interface Outgoing {
  /** The same at each try, for a platform that can drop repeats. */
  id: string;
  chat: string;
  /** Plain text within `limits`. Nothing in it may become markup, a mention or a link's preview. */
  text: string;
  /** `data` is ASCII, and at most 64 bytes. */
  buttons?: { label: string; data: string }[];
  replyTo?: string;
}

/** `taken`: another device holds the bot. `unknown`: a send may or may not have arrived. Its text never holds a token. */
export class ChatFailure extends Error {
  constructor(
    readonly kind: "temporary" | "unknown" | "permanent" | "unauthorised" | "taken",
    readonly detail: DisplayText,
    readonly retryAfterMs?: number,
  ) {
    super(typeof detail === "string" ? detail : detail.en);
  }
}

export interface Listener {
  /** The adapter acknowledges a message only after this has returned. It may be given the same one twice. */
  store(incoming: Incoming): Promise<void>;
  /**
   * The paired chats, each with the date of its latest stored message, for fetching what was missed during a sleep.
   * Mark a group, or leave it out: Feishu's history and presses do not say whether a chat is one.
   */
  chats(): { chat: string; since: number; isGroup?: boolean }[];
  connected(): void;
  /** Reports, before `connected`, that missed messages could not be fetched. New ones still arrive. */
  warn(detail: DisplayText): void;
}

/** One chat platform. Every method throws only a `ChatFailure`, and none retries by itself. */
export interface ChatAdapter {
  readonly limits: { textLength: number; fileBytes: number; gapMs: number };
  /** Checks the credentials. */
  identify(signal: AbortSignal): Promise<{ id: string; name: string }>;
  /** Receives until the signal is aborted, and throws if the connection is lost or refused. */
  listen(listener: Listener, signal: AbortSignal): Promise<void>;
  /** Gives the platform's id of the sent message. */
  send(message: Outgoing, signal: AbortSignal): Promise<string>;
  download(file: IncomingFile, signal: AbortSignal): Promise<Uint8Array>;
}

export type Credentials =
  | { platform: "telegram"; token: string; baseUrl?: string | undefined }
  | { platform: "feishu"; appId: string; appSecret: string; baseUrl?: string | undefined };
