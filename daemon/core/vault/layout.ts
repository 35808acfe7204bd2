import { isCanvasPath, isWithin, type VaultPath } from "./paths.js";

export const KINDS = ["note", "canvas", "memory", "thought", "topic", "book"] as const;
export type Kind = (typeof KINDS)[number];

/** Where Notewell's own notes live, under the folder that the settings name. */
export class Layout {
  readonly inbox: string;
  readonly memory: string;
  readonly topics: string;
  readonly books: string;

  constructor(readonly folder: string) {
    this.inbox = `${folder}/Inbox`;
    this.memory = `${folder}/Memory`;
    this.topics = `${folder}/Topics`;
    this.books = `${folder}/Books`;
  }

  owns(path: VaultPath): boolean {
    return isWithin(path, this.folder);
  }

  kindOf(path: VaultPath): Kind {
    if (isCanvasPath(path)) return "canvas";
    if (isWithin(path, this.memory)) return "memory";
    if (isWithin(path, this.books)) return "book";
    if (isWithin(path, this.inbox)) return "thought";
    if (!isWithin(path, this.topics)) return "note";
    return this.isTopicIndex(path) ? "topic" : "thought";
  }

  /** `Topics/Tea/Tea.md`, `Topics/Tea/Tea (topic).md` and `Topics/Tea.md` all belong to the topic "Tea". */
  topicOf(path: VaultPath): string | undefined {
    if (!path.startsWith(`${this.topics}/`)) return undefined;
    return path
      .slice(this.topics.length + 1)
      .split("/")[0]
      ?.replace(/\.md$/i, "");
  }

  /** The second name is for when the first would take over links meant for a note of the user's. */
  topicIndexes(topic: string): [plain: VaultPath, marked: VaultPath] {
    return [`${this.topics}/${topic}/${topic}.md`, `${this.topics}/${topic}/${topic} (topic).md`];
  }

  private isTopicIndex(path: VaultPath): boolean {
    const topic = this.topicOf(path) ?? "";
    return path === `${this.topics}/${topic}.md` || this.topicIndexes(topic).includes(path);
  }
}
