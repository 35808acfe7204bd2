import { folderOf, foldersAbove, isCanvasPath, isPdfPath, isWithin, type VaultPath } from "./paths.js";

export const KINDS = [
  "note",
  "canvas",
  "memory",
  "thought",
  "topic",
  "book",
  "article",
  "conversation",
  "skill",
  "feed",
  "review",
  "archive",
  "pdf",
] as const;
export type Kind = (typeof KINDS)[number];

export const STATE_FOLDER = ".notewell";
export const DEVICE_ID = /^[a-z0-9-]+$/;
/** Tracked state. Each device has its own folder here, so that no file has two writers. */
export const DEVICES = ".notewell/devices";

/** The two notes that agents always load: how many characters of entry text each holds, and where the rest goes. */
export const ALWAYS_LOADED = {
  MEMORY: { limit: 2200, overflow: "General" },
  USER: { limit: 1375, overflow: "About you" },
};

/** Where Notewell's own notes live, under the folder that the settings name. */
export class Layout {
  readonly inbox: string;
  readonly memory: string;
  readonly topics: string;
  readonly books: string;
  readonly conversations: string;
  readonly skills: string;
  /** The folder for the output of skill runs. */
  readonly output: string;
  readonly feeds: string;
  readonly subscriptions: VaultPath;
  readonly interests: VaultPath;
  readonly rules: VaultPath;
  readonly digests: string;
  readonly review: string;
  readonly archive: string;
  readonly archivedSkills: string;
  /** Memories that a newer one has replaced. */
  readonly superseded: VaultPath;

  constructor(readonly folder: string) {
    this.inbox = `${folder}/Inbox`;
    this.memory = `${folder}/Memory`;
    this.topics = `${folder}/Topics`;
    this.books = `${folder}/Books`;
    this.conversations = `${folder}/Conversations`;
    this.skills = `${folder}/Skills`;
    this.output = `${folder}/Output`;
    this.feeds = `${folder}/Feeds`;
    this.subscriptions = `${this.feeds}/Subscriptions.md`;
    this.interests = `${this.feeds}/Interests.md`;
    this.rules = `${this.feeds}/Feed rules.md`;
    this.digests = `${this.feeds}/Digests`;
    this.review = `${folder}/Review`;
    this.archive = `${folder}/Archive`;
    this.archivedSkills = `${this.archive}/Skills`;
    this.superseded = `${this.archive}/Superseded.md`;
  }

  owns(path: VaultPath): boolean {
    return isWithin(path, this.folder);
  }

  kindOf(path: VaultPath): Kind {
    if (isCanvasPath(path)) return "canvas";
    if (!this.owns(path)) return isPdfPath(path) ? "pdf" : "note";
    if (isWithin(path, this.conversations)) return "conversation";
    if (isWithin(path, this.skills)) return "skill";
    if (isWithin(path, this.review)) return "review";
    if (isWithin(path, this.archive)) return "archive";
    if (isPdfPath(path)) return "pdf";
    if (isWithin(path, this.memory)) return "memory";
    if (isWithin(path, this.books)) return "book";
    if (isWithin(path, this.inbox)) return "thought";
    if (isWithin(path, this.articlesOf(this.topicOf(path)))) return "article";
    if (isWithin(path, this.feeds)) return "feed";
    if (!isWithin(path, this.topics)) return "note";
    return this.isTopicIndex(path) ? "topic" : "thought";
  }

  /** A conversation's name starts with its date, and its month is its folder. */
  conversationNamed(name: string): VaultPath {
    return `${this.conversations}/${name.slice(0, 7)}/${name}.md`;
  }

  /** A digest is not named by its date alone, because that would take over the links to a daily note. */
  digestOf(day: string): VaultPath {
    return `${this.digests}/${day} Digest.md`;
  }

  articlesOf(topic: string | undefined): string {
    return topic === undefined ? `${this.feeds}/Kept` : `${this.topics}/${topic}/Reading`;
  }

  /**
   * The name of the skill, active or archived, whose SKILL.md this is. Other people's collections nest skills in
   * category folders.
   */
  skillOf(path: VaultPath): string | undefined {
    const root = [this.skills, this.archivedSkills].find((folder) => isWithin(path, folder));
    return root && /([^/]+)\/SKILL\.md$/i.exec(path.slice(root.length))?.[1];
  }

  /**
   * The SKILL.md of the skill that a file belongs to, among these paths. It is the outermost one, since a skill's examples
   * and dependencies may have a SKILL.md of their own.
   */
  skillHolding(path: VaultPath, among: VaultPath[]): VaultPath | undefined {
    for (const folder of foldersAbove(path)) {
      const found = among.find((each) => folderOf(each) === folder && this.skillOf(each));
      if (found) return found;
    }
    return undefined;
  }

  /** Whether a file is a skill's own SKILL.md, and not one among another skill's files. */
  isSkillFile(path: VaultPath, exists: (path: VaultPath) => boolean): boolean {
    const above = foldersAbove(folderOf(path)).map((folder) => `${folder}/SKILL.md`);
    return this.skillHolding(path, [...above.filter(exists), path]) === path;
  }

  /** `Topics/Tea/Tea.md`, `Topics/Tea/Tea (topic).md` and `Topics/Tea.md` all belong to the topic "Tea". */
  topicOf(path: VaultPath): string | undefined {
    if (!path.startsWith(`${this.topics}/`)) return undefined;
    return path
      .slice(this.topics.length + 1)
      .split("/")[0]
      ?.replace(/\.md$/i, "");
  }

  /**
   * The two possible paths of a topic's index note. The second is used when the first would take over links to one of
   * the user's notes.
   */
  topicIndexes(topic: string): [plain: VaultPath, marked: VaultPath] {
    return [`${this.topics}/${topic}/${topic}.md`, `${this.topics}/${topic}/${topic} (topic).md`];
  }

  private isTopicIndex(path: VaultPath): boolean {
    const topic = this.topicOf(path) ?? "";
    return path === `${this.topics}/${topic}.md` || this.topicIndexes(topic).includes(path);
  }
}

/** A device's record of the feed items that it has seen. */
export const isSeenPath = (path: string) => path.startsWith(`${DEVICES}/`) && path.endsWith("/seen.json");
