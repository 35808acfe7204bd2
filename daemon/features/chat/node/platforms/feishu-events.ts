import type { Incoming, IncomingFile } from "../../adapter.js";
import { markdownLink } from "./markdown-link.js";
import { objectIn } from "./transport.js";

interface Message {
  message_id: string;
  chat_id: string;
  /** Milliseconds, as text. */
  create_time: string;
  parent_id?: string;
  mentions?: { key: string; name: string }[];
}

export interface MessageEvent {
  sender: { sender_type: string; sender_id?: { open_id?: string } };
  message: Message & { chat_type: string; message_type: string; content: string };
}

export interface HistoryItem extends Message {
  msg_type: string;
  deleted?: boolean;
  sender: { id: string; sender_type: string };
  body?: { content: string };
}

export interface PressEvent {
  event_id: string;
  operator: { open_id: string };
  action: { value?: { data?: unknown } };
  context: { open_chat_id: string; open_message_id: string };
}

/** A part of a rich-text post. The content of a simpler message has the same fields. */
interface Part {
  tag?: string;
  text?: string;
  href?: string;
  language?: string;
  user_id?: string;
  user_name?: string;
  emoji_type?: string;
  image_key?: string;
  file_key?: string;
  file_name?: string;
}

interface Post {
  title?: string;
  content?: Part[][];
}

const FILE_NAMES: Record<string, string> = { file: "file", audio: "voice.ogg", media: "video.mp4" };

export function incomingOf({ sender, message }: MessageEvent): Incoming | undefined {
  const { message_id: id, message_type: type, mentions = [] } = message;
  if (sender.sender_type !== "user" || !sender.sender_id?.open_id || type === "system") return undefined;
  const isGroup = message.chat_type !== "p2p";
  const parts = partsOf(type, objectIn<Part & Post>(message.content) ?? {});
  const files = parts.flatMap((part) => filesOf(part, id));
  const typed = parts.map(textOf).join("");
  // A group's message reaches the bot only by mentioning it, and that mention is no part of what was said.
  const text = (isGroup ? typed.replace(/^\s*@_user_\d+\s*/, "") : typed).replace(/@_user_\d+/g, (key) => {
    const mention = mentions.find((each) => each.key === key);
    return mention ? `@${mention.name}` : key;
  });
  const isEmpty = !text.trim();
  return {
    // The event's own id would differ between a live delivery and the history.
    id,
    chat: message.chat_id,
    isGroup,
    sender: sender.sender_id.open_id,
    date: Number(message.create_time),
    text: isEmpty ? "" : text,
    files,
    message: id,
    ...(message.parent_id && { replyTo: message.parent_id }),
    ...(isEmpty && files.length === 0 && { unsupported: type }),
  };
}

/** Reads an item from the history of a private chat. */
export function missedOf({ sender, body, msg_type, deleted, ...message }: HistoryItem): Incoming | undefined {
  if (deleted) return undefined;
  return incomingOf({
    sender: { sender_type: sender.sender_type, sender_id: { open_id: sender.id } },
    message: { ...message, chat_type: "p2p", message_type: msg_type, content: body?.content ?? "" },
  });
}

export function pressOf({ event_id, operator, action, context }: PressEvent, isGroup: boolean): Incoming | undefined {
  const button = action.value?.data;
  if (typeof button !== "string") return undefined;
  const { open_chat_id: chat, open_message_id: replyTo } = context;
  const sender = operator.open_id;
  return { id: `press:${event_id}`, chat, isGroup, sender, date: Date.now(), text: "", files: [], button, replyTo };
}

function partsOf(type: string, content: Part & Post): Part[] {
  if (type === "text" || type in FILE_NAMES) return [{ ...content, tag: type }];
  if (type === "image") return [{ ...content, tag: "img" }];
  if (type !== "post") return [];
  // A post may be wrapped in the name of its language.
  const { title, content: lines = [] } = content.content ? content : ((Object.values(content)[0] ?? {}) as Post);
  return [...(title ? [[{ text: title }]] : []), ...lines].flatMap((line, at) =>
    at > 0 ? [{ text: "\n" }, ...line] : line,
  );
}

function textOf({ tag, text = "", href, language = "", user_id = "", user_name, emoji_type = "" }: Part): string {
  if (tag === "a" && href) return markdownLink(text, href);
  if (tag === "at") return user_id.startsWith("@_user_") ? user_id : `@${user_name ?? user_id}`;
  if (tag === "emotion") return `[${emoji_type}]`;
  if (tag === "hr") return "---";
  if (tag !== "code_block") return text;
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}${language.toLowerCase()}\n${text.replace(/\n$/, "")}\n${fence}`;
}

/** A file's `ref` is the part of its address that follows `messages/`. */
function filesOf({ tag = "", image_key, file_key, file_name }: Part, message: string): IncomingFile[] {
  const ref = (key: string, type: string) => `${message}/resources/${encodeURIComponent(key)}?type=${type}`;
  if (tag === "img" && image_key) return [{ ref: ref(image_key, "image"), name: "image.jpg" }];
  return file_key ? [{ ref: ref(file_key, "file"), name: file_name || (FILE_NAMES[tag] ?? "file") }] : [];
}
