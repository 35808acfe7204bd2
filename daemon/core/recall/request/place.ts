import type { Catalog } from "../../index/catalog.js";
import type { IndexedNote } from "../../index/indexed-note.js";
import { simplifiedInPlace } from "../../text/simplified.js";
import type { Kind } from "../../vault/layout.js";
import { foldersAbove, fileNameOf, type VaultPath } from "../../vault/paths.js";
import { unitsOf } from "../terms.js";

/** A part of the vault that a request names, as "in my book notes" does. A note in any of the lists belongs to it. */
export interface Place {
  words: string;
  /** The query without those words. */
  rest: string;
  kinds: Kind[];
  folders: VaultPath[];
  tags: string[];
}

const NAMED = [
  /\b(?:in|from|among|within|through|search) (?:my|our) ((?:[\p{L}-]+ ){0,2}?(?:notes|folder|highlights|journals?|diary|conversations|chats|memor(?:y|ies)|clippings|articles|thoughts|books|posts|drafts|essays|papers|pdfs))(?=\s*(?:$|[-,.;:?!]|(?:about|on|for|from|in|last|this|that|since|before|after|and|do|did|is|are|what)\b))/iu,
  /(?:[在从]我?们?的?|我们?的)([\p{L}\p{N} ]{0,8}?(?:笔记|文件夹|目录|日记|对话|聊天记录|书摘|摘录|划线|剪藏|记忆))(?:里面?|当?中)的?/u,
  /^([\p{L}\p{N}]{0,4}?(?:笔记|文件夹|日记|书摘|剪藏))(?:里面?|当?中)的?/u,
];
const GENERIC = /\b(?:notes|folder)$|(?:笔记|文件夹|目录)$/i;

/** Names that mean the same place, in either language. */
const SYNONYMS: { names: string[]; kind?: Kind }[] = [
  {
    kind: "book",
    names: [
      "book",
      "reading",
      "highlight",
      "kindle",
      "literature",
      "读书",
      "阅读",
      "书",
      "书籍",
      "书摘",
      "摘录",
      "划线",
    ],
  },
  { kind: "conversation", names: ["conversation", "chat", "对话", "聊天记录"] },
  { kind: "memory", names: ["memory", "记忆"] },
  { kind: "article", names: ["clipping", "article", "saved article", "剪藏"] },
  { kind: "thought", names: ["thought", "captured thought", "想法"] },
  { names: ["journal", "diary", "daily", "日记", "每日"] },
  { kind: "pdf", names: ["pdf"] },
  { names: ["meeting", "会议"] },
  { names: ["work", "工作"] },
];

/** Folders are often numbered or decorated, as "03 📚 Book notes" is. */
const keyOf = (name: string) => unitsOf(name.replace(/^[^\p{L}]+/u, "").replace(GENERIC, "")).join(" ");

/** Gives nothing unless the vault has such a place, since the words may otherwise be part of the subject. */
export function placeIn(query: string, catalog: Catalog, isOpen: (note: IndexedNote) => boolean): Place | undefined {
  const match = NAMED.map((pattern) => pattern.exec(simplifiedInPlace(query))).find(Boolean);
  const key = match ? keyOf(match[1]!) : "";
  if (!match || key === "") return undefined;
  const { kind, names = [] } = SYNONYMS.find((each) => each.names.some((name) => keyOf(name) === key)) ?? {};
  const keys = new Set([key, ...names.map(keyOf)]);
  const notes = catalog.notesWhere(isOpen);
  const all = new Set(notes.flatMap(({ path }) => (catalog.layout.owns(path) ? [] : foldersAbove(path))));
  const spellings = [match[1]!.replace(GENERIC, "").trim().toLowerCase(), match[1]!.toLowerCase(), ...names];
  const words = query.slice(match.index, match.index + match[0].length);
  const place = {
    words,
    rest: query.replace(words, " ").replace(/ +/g, " ").trim(),
    kinds: kind && notes.some((note) => note.kind === kind) ? [kind] : [],
    folders: [...all].filter((folder) => keys.has(keyOf(fileNameOf(folder)))).sort(),
    tags: [...new Set(spellings.flatMap((name) => [name, `${name}s`]))].filter((tag) =>
      catalog.tagged(tag).some(isOpen),
    ),
  };
  return place.kinds.length + place.folders.length + place.tags.length > 0 ? place : undefined;
}
