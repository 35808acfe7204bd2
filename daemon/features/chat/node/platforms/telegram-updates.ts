import type { CallbackQuery, Message, MessageEntity, Update } from "grammy/types";
import type { Incoming, IncomingFile } from "../../adapter.js";
import { markdownLink } from "./markdown-link.js";

/** The kinds of attachment, each with a name for one that has none. An animation also comes as a document. */
const FILE_NAMES = {
  document: "file",
  audio: "audio.mp3",
  video: "video.mp4",
  voice: "voice.ogg",
  video_note: "video.mp4",
} as const;

const UNSUPPORTED = ["sticker", "poll", "venue", "location", "contact", "dice", "story", "checklist", "game"] as const;

/** Telegram's own notices, which nobody wrote. */
const NOTICE =
  /^(?:new_chat_|left_chat_|delete_chat_|migrate_|pinned_|message_auto_delete|write_access|chat_background)/;

/** Gives undefined for an update that holds nothing that a person sent. */
export function incomingOf(update: Update): Incoming | undefined {
  if (update.callback_query) return pressOf(update.callback_query);
  if (update.message) return messageOf(update.message);
  // A live location is edited every few seconds.
  const edited = update.edited_message && !update.edited_message.location && messageOf(update.edited_message);
  return edited ? { ...edited, id: `${edited.id}:${update.update_id}`, isEdit: true } : undefined;
}

function pressOf({ id, from, message, data }: CallbackQuery): Incoming | undefined {
  if (!message || data === undefined) return undefined;
  return {
    id: `press:${id}`,
    chat: String(message.chat.id),
    isGroup: message.chat.type !== "private",
    sender: String(from.id),
    // Telegram does not say when a button was pressed.
    date: Date.now(),
    text: "",
    files: [],
    button: data,
    replyTo: String(message.message_id),
    language: from.language_code,
  };
}

function messageOf(message: Message): Incoming | undefined {
  const { chat, from, message_id: id, date } = message;
  if (!from || Object.keys(message).some((key) => NOTICE.test(key))) return undefined;
  const text = withLinks(message.text ?? message.caption ?? "", message.entities ?? message.caption_entities ?? []);
  const files = filesOf(message);
  const isEmpty = !text && files.length === 0;
  return {
    // Messages are numbered from 1 again with a new bot, so the date is part of the id.
    id: `${chat.id}:${id}:${date}`,
    chat: String(chat.id),
    isGroup: chat.type !== "private",
    sender: String(from.id),
    date: (message.edit_date ?? date) * 1000,
    text,
    files,
    message: String(id),
    language: from.language_code,
    ...(message.reply_to_message && { replyTo: String(message.reply_to_message.message_id) }),
    ...(message.forward_origin && { isForwarded: true }),
    ...(isEmpty && { unsupported: UNSUPPORTED.find((kind) => kind in message) ?? "unknown" }),
  };
}

function filesOf(message: Message): IncomingFile[] {
  // A photo comes in several sizes, the largest last.
  const photo = message.photo?.at(-1);
  if (photo) return [{ ref: photo.file_id, name: "photo.jpg", size: photo.file_size }];
  return Object.entries(FILE_NAMES).flatMap(([kind, name]) => {
    const file: { file_id: string; file_name?: string; file_size?: number } | undefined =
      message[kind as keyof typeof FILE_NAMES];
    return file ? [{ ref: file.file_id, name: file.file_name ?? name, size: file.file_size }] : [];
  });
}

/** Offsets count UTF-16 units, as JavaScript does. Working from the end keeps the earlier ones true. */
function withLinks(text: string, entities: MessageEntity[]): string {
  const links = entities.filter((entity) => entity.type === "text_link").sort((a, b) => b.offset - a.offset);
  return links.reduce(
    (result, { offset, length, url }) =>
      result.slice(0, offset) +
      markdownLink(result.slice(offset, offset + length), url) +
      result.slice(offset + length),
    text,
  );
}
