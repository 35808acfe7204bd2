import type { CommitObject } from "../repository.js";
import { bytesOf, joinBytes, textOf } from "./ids.js";
import { damaged } from "./messages.js";

function splitHeaders(text: string): [string, string] {
  const end = text.indexOf("\n\n");
  return end < 0 ? [text, ""] : [text.slice(0, end), text.slice(end + 2)];
}

function decode(bytes: Uint8Array): [string, string] {
  const parts = splitHeaders(textOf(bytes));
  const encoding = /\nencoding (.+)/.exec(parts[0])?.[1];
  try {
    return encoding ? splitHeaders(new TextDecoder(encoding).decode(bytes)) : parts;
  } catch {
    return parts;
  }
}

function personIn(line = ""): CommitObject["author"] {
  const [, name = "", email = "", seconds = "0", sign, zone = "0"] =
    /^([^<]*)<([^>]*)>(?:\s*(\d+)\s*([+-])(\d+))?/.exec(line) ?? [];
  const minutes = Math.floor(Number(zone) / 100) * 60 + (Number(zone) % 100);
  return { name: name.trimEnd(), email, seconds: Number(seconds), offsetMinutes: sign === "-" ? 0 - minutes : minutes };
}

export function parseCommit(id: string, bytes: Uint8Array): CommitObject {
  const [headers, message] = decode(bytes);
  // The lines of a signature start with a space, so none of them is taken for a header.
  const lines = headers.split("\n");
  const values = (key: string) =>
    lines.filter((line) => line.startsWith(`${key} `)).map((line) => line.slice(key.length + 1));
  const [tree] = values("tree");
  if (!tree) throw damaged(id);
  return {
    tree,
    parents: values("parent"),
    author: personIn(values("author")[0]),
    committedSeconds: personIn(values("committer")[0]).seconds,
    message,
  };
}

export function commitBytes(
  tree: string,
  parents: string[],
  author: string | Uint8Array,
  committer: string,
  message: string | Uint8Array,
): Uint8Array {
  const start = `tree ${tree}\n${parents.map((parent) => `parent ${parent}\n`).join("")}author `;
  return joinBytes([start, author, `\ncommitter ${committer}\n\n`, message].map(bytesOf));
}

/** Git's line for a person: name, address, and the time with this device's zone. */
export function personLine({ name, email }: { name: string; email: string }, date: Date): string {
  const plain = (text: string) => text.replace(/[<>\0-\x1f]/g, "").trim();
  const minutes = Math.round(Math.abs(date.getTimezoneOffset()));
  const zone = String(Math.floor(minutes / 60) * 100 + (minutes % 60)).padStart(4, "0");
  const sign = date.getTimezoneOffset() > 0 ? "-" : "+";
  return `${plain(name)} <${plain(email)}> ${Math.floor(date.getTime() / 1000)} ${sign}${zone}`;
}
