import { type LinkResolver, resolverFor } from "../links/resolver.js";
import { holdsMemories } from "../memory/memories.js";
import { entriesOf } from "../memory/memory-note.js";
import { understandingIn } from "../memory/understanding.js";
import type { Note } from "../notes/note.js";
import { percentDecoded } from "../notes/references.js";
import { unescaped } from "../safety/inert-markdown.js";
import { escapeRegExp } from "../text/escape-regexp.js";
import { linesOf } from "../text/lines.js";
import { Layout } from "../vault/layout.js";
import {
  fileNameOf,
  foldedPath,
  folderOf,
  isNotePath,
  isWithin,
  type VaultPath,
  withoutExtension,
} from "../vault/paths.js";
import { isPrivate, privatePlaces } from "../vault/private-folders.js";
import type { Settings } from "../vault/settings.js";

/** Replaces the name of a private note. */
export const PRIVATE_NOTE = "(a private note)";

/** Also matches escaped brackets, which archived conversations use. */
const WIKILINK = /!?\\?\[\\?\[((?:(?!\[\[|\]\])[^\n]){1,1000}?)\\?\]\\?\]/g;
/** Matches a link that an excerpt has cut short. */
const CUT_LINK = /\[\[([^[\]\n…]{1,1000})…/g;
const MARKDOWN_LINK =
  /!?\[((?:[^[\]\n]|\n(?!\n)|\[[^[\]\n]{0,500}\]){0,1000})\]\([ \t]{0,9}(<[^<>\n]{0,2000}>|(?:[^\n()]|\([^\n()]{0,200}\)){0,2000})\)/g;
const DEFINITION = /^ {0,3}\[([^[\]\n^]{1,200})\]:[ \t]*(.+)$/gm;
const REFERENCE = /!?\[([^[\]\n]{1,1000})\](?:\[([^[\]\n]{0,200})\])?/g;
const APP_ADDRESS = /obsidian:\/\/[^\s)>\]]+/g;

/**
 * Decides what an agent, a model or a chat may see. A private note can also leak through other notes: by its name, by
 * the text of links to it, and by what Notewell wrote about it before it was made private.
 */
export class PrivacyPolicy {
  private readonly layout: Layout;
  private readonly resolver: LinkResolver;
  private readonly paths: RegExp | undefined;

  constructor(
    private readonly settings: Settings,
    /** The private files, including recently removed ones, because links to those remain. */
    readonly files: VaultPath[],
    private readonly exists: (path: VaultPath) => boolean,
  ) {
    this.layout = new Layout(settings.folder);
    this.resolver = resolverFor(files);
    this.paths = files.length > 0 ? patternOfPaths(files) : undefined;
  }

  get hidesNothing(): boolean {
    return this.settings.privateFolders.length === 0;
  }

  isPrivate(path: VaultPath): boolean {
    return isPrivate(this.settings, path);
  }

  /** Whether the text links to a private note, or gives its path. */
  cites(text: string, from: VaultPath = ""): boolean {
    return this.mask(text, from) !== text;
  }

  /** Replaces links to private notes, and their paths, with a placeholder. Line numbers are kept. */
  mask(text: string, from: VaultPath = ""): string {
    if (this.hidesNothing) return text;
    const isHidden = (target: string) => this.leadsToPrivate(target, from);
    const labels = new Set<string>();
    const masked = text
      .replace(WIKILINK, (link, inside: string) => (isHidden(inside.split(/\\?\|/)[0]!) ? PRIVATE_NOTE : link))
      .replace(CUT_LINK, (link, start: string) =>
        isHidden(start.split("|")[0]!) || this.startsAName(start) ? PRIVATE_NOTE : link,
      )
      .replace(MARKDOWN_LINK, (link, _, address: string) =>
        isHidden(targetOf(address)) ? PRIVATE_NOTE + link.replace(/[^\n]/g, "") : link,
      )
      .replace(APP_ADDRESS, (address) => (isHidden(targetOf(address)) ? PRIVATE_NOTE : address))
      .replace(DEFINITION, (line, label: string, address: string) => {
        if (!address.includes(PRIVATE_NOTE) && !isHidden(targetOf(address))) return line;
        labels.add(label.toLowerCase());
        return "";
      })
      .replace(REFERENCE, (link, shown: string, label?: string) =>
        labels.has((label || shown).toLowerCase()) ? PRIVATE_NOTE : link,
      );
    return this.paths && this.mayHoldPath(masked) ? masked.replace(this.paths, `$1${PRIVATE_NOTE}`) : masked;
  }

  /** Masks an indexed note. Call this before stripping markup, after which links can no longer be recognised. */
  maskNote(note: Note): Note {
    if (this.hidesNothing) return note;
    const mask = (text: string) => this.mask(text, note.path);
    const passages = note.passages.map((passage) => ({ ...passage, text: mask(passage.text) }));
    return { ...note, title: mask(note.title), passages };
  }

  /** The note as an agent may see it, with line numbers kept, or undefined if all of it is hidden. */
  shown(path: VaultPath, text: string): string | undefined {
    if (this.hidesNothing) return text;
    if (this.isPrivate(path)) return undefined;
    const masked = this.mask(text, path);
    if (masked === text || !this.layout.owns(path)) return masked;
    const kind = this.layout.kindOf(path);
    // Any part of a proposal, or of what a model wrote, may come from the note that it cites.
    if (kind === "review" || isWithin(path, this.layout.output)) return undefined;

    const [lines, maskedLines] = [linesOf(text), linesOf(masked)];
    const entries = holdsMemories(this.layout, path)
      ? entriesOf(text).filter((entry) => !this.showsMemory({ ...entry, path }))
      : [];
    const summary = understandingIn(text);
    const isDerived = (line: string, at: number) => {
      const citesPrivate = line !== maskedLines[at];
      if (summary && at > summary.start && at < summary.end) {
        return citesPrivate || entries.some(({ id }) => id !== undefined && line.includes(`#^${id}`));
      }
      if (holdsMemories(this.layout, path)) return entries.some(({ start, end }) => at >= start && at < end);
      // A research report, which is filed as an article, quotes a note on the line that links to it.
      return citesPrivate && ["feed", "skill", "archive", "article"].includes(kind);
    };
    return lines.map((line, at) => (isDerived(line, at) ? "" : maskedLines[at])).join("\n");
  }

  /** What was learned from a note before it was made private is as private as the note. */
  showsMemory({ path, origin = "" }: { path: VaultPath; origin?: string }): boolean {
    return !this.isPrivate(path) && !this.cites(origin, path);
  }

  private leadsToPrivate(link: string, from: VaultPath): boolean {
    // Only the plugin's own links can name a file with `#` in its name.
    if (link.includes("#") && this.resolver.resolve(link, from) !== undefined) return true;
    const target = unescaped(link).split("#")[0]!.replaceAll("\u00a0", " ").trim().normalize("NFC");
    if (target === "" || /^(?:[a-z][a-z0-9+.-]+:\/\/|mailto:)/i.test(target)) return false;
    if (target.includes("/") && this.isPrivate(target.replace(/^(?:\.{0,2}\/)+/, ""))) return true;
    const found = this.resolver.resolve(target, from);
    if (found === undefined) return false;
    // Obsidian would prefer a non-private note of the same name at the root or beside the source. With namesakes
    // anywhere else, the link counts as private.
    const file = target + found.slice(withoutExtension(found).length).repeat(Number(!isNotePath(target)));
    const nearer = [file, `${folderOf(from)}/${file}`].find((path) => this.exists(path));
    return nearer === undefined || this.isPrivate(nearer);
  }

  private startsAName(start: string): boolean {
    const folded = foldedPath(start);
    return this.files.some((path) => [path, fileNameOf(path)].some((name) => foldedPath(name).startsWith(folded)));
  }

  /** A cheap test to run first, because the pattern of all private paths is large and few texts need it. */
  private mayHoldPath(text: string): boolean {
    const folded = text.toLowerCase();
    return privatePlaces(this.settings).some((place) => folded.includes(fileNameOf(place).toLowerCase()));
  }
}

/** The paths are grouped by their first folder. Otherwise thousands of them would be tried at every word of a text. */
function patternOfPaths(files: VaultPath[]): RegExp {
  const literal = (path: string) => escapeRegExp(path).replaceAll("/", "[\\\\/]{1,2}");
  const written = files.flatMap((path) => (path.includes("/") ? [path, withoutExtension(path)] : path));
  const byFolder = new Map<string, string[]>();
  for (const path of written.sort((a, b) => b.length - a.length)) {
    const folder = path.slice(0, path.indexOf("/") + 1);
    const rest = literal(path.slice(folder.length));
    if (!byFolder.get(folder)?.push(rest)) byFolder.set(folder, [rest]);
  }
  const groups = [...byFolder]
    .sort(([a], [b]) => b.length - a.length)
    .map(([folder, rests]) => `${literal(folder)}(?:${rests.join("|")})`);
  return new RegExp(`(^|[^A-Za-z0-9])(?:${groups.join("|")})(?![A-Za-z0-9])`, "g");
}

/** The file that a Markdown link's address names, without the title that may follow it. */
function targetOf(address: string): string {
  const bare = address
    .trim()
    .replace(/\s+["'(].*$/, "")
    .replace(/^<|>$/g, "");
  return percentDecoded(/^obsidian:.*?[?&](?:file|filepath|path|note)=([^&]*)/.exec(bare)?.[1] ?? bare);
}
