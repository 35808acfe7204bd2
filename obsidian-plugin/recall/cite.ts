import { type App, parseLinktext, stripHeadingForLink, type TFile } from "obsidian";
import { breaksWikilink, spelledOutLink } from "../../daemon/core/links/write-link.js";
import { percentDecoded, WIKILINK } from "../../daemon/core/notes/references.js";
import type { VaultPath } from "../../daemon/core/vault/paths.js";
import type { Insertion } from "../editor/placement.js";
import { forCell } from "../editor/tables.js";
import { t } from "../words/index.js";
import { replaceInProse } from "./definitions.js";
import { isPdf, type Passage, titleOf } from "./passage.js";

export type CitationForm = "link" | "quote";

export const MARKDOWN_LINK =
  /\[((?:[^[\]\n]|\[[^[\]\n]*\])*)\]\((?:<([^<>\n]+)>|((?:[^\s()]|\([^\s()]*\))+))(?: +(?:"[^"\n]*"|'[^'\n]*'))?\)/;
/** Also matches line breaks and the `|` that starts a table row, to tell when a link is in a cell. */
const LINK = new RegExp(`^[ \\t>]*\\||\\n|(!?)(?:${WIKILINK.source}|${MARKDOWN_LINK.source})`, "gm");
const BLOCK_ID = /(?:^|[ \t]+)\^[a-zA-Z0-9-]+[ \t]*$/gm;

/** A link to the passage, or the passage quoted above that link, written for the note at `into`. */
export function citation(app: App, passage: Passage, form: CitationForm, into: VaultPath): Insertion {
  const { file, markdown } = passage;
  const link = linkToPassage(app, passage, into);
  if (form === "link" || markdown.trim() === "") return { text: link, isBlock: false };
  const withoutIds = () => replaceInProse(markdown, BLOCK_ID, () => "");
  const words = isPdf(file) ? markdown : relinked(app, withoutIds(), file, into);
  const lines = [...words.trimEnd().split("\n"), "", `— ${link}`];
  return { text: lines.map((line) => (line === "" ? ">" : `> ${line}`)).join("\n"), isBlock: true };
}

function linkToPassage(app: App, { file, anchor, page = 1 }: Passage, into: VaultPath): string {
  if (isPdf(file)) return linkTo(app, file, into, `#page=${page}`, t.recall.onPage(file.basename, page));
  const title = titleOf(file.path);
  const heading = anchor && "heading" in anchor && anchor.heading !== title && stripHeadingForLink(anchor.heading);
  const subpath = anchor && "block" in anchor ? `#^${anchor.block}` : heading ? `#${heading}` : "";
  // A link to a block shows the note's title, because a block id means nothing to a reader.
  const alias = title !== file.basename || subpath.startsWith("#^") ? title : "";
  return linkTo(app, file, into, subpath, alias);
}

export const linkToFile = (app: App, file: TFile, into: VaultPath) => linkTo(app, file, into, "", "");

export const isAllComment = ({ text, markdown }: Passage) => markdown.trim() === "" && text.trim() !== "";

/**
 * Writes a link in the user's style if that can hold the file's name. The `!` is removed, because Obsidian adds it for
 * files that are not notes.
 */
function linkTo({ fileManager }: App, file: TFile, from: VaultPath, subpath: string, alias: string): string {
  const link = fileManager.generateMarkdownLink(file, from, subpath, alias).replace(/^!/, "");
  const isBroken = breaksWikilink(file.path) || (!link.startsWith("[[") && /[()%]/.test(file.path + subpath));
  return isBroken ? spelledOutLink(file.path, alias || file.basename, subpath) : link;
}

/**
 * Rewrites links such as `[[#Above]]` or `../b.md`, which would lead elsewhere from another note. Other links stay as
 * written.
 */
function relinked(app: App, markdown: string, source: TFile, into: VaultPath): string {
  let isInTable = false;
  const moved = (address: string, shown: string) => {
    const { path, subpath } = parseLinktext(address);
    const target = path === "" ? source : app.metadataCache.getFirstLinkpathDest(path, source.path);
    const isSame = path !== "" && target === app.metadataCache.getFirstLinkpathDest(path, into);
    if (!target || isSame) return undefined;
    // A wikilink's words cannot hold a picture or a link.
    const link = shown.includes("](")
      ? spelledOutLink(target.path, "", subpath).replace("[]", () => `[${shown}]`)
      : linkTo(app, target, into, subpath, shown);
    return isInTable ? forCell(link) : link;
  };
  // All links are rewritten in one pass. A second pass would resolve the rewritten links against the source again.
  return replaceInProse(markdown, LINK, ([written, embed, inside, label, angled, bare]) => {
    if (embed === undefined) {
      isInTable = written !== "\n";
      return undefined;
    }
    if (inside === undefined) {
      const words = relinked(app, label!, source, into);
      return (
        embed +
        (moved(percentDecoded(angled ?? bare!), words) ??
          `[${words}${written!.slice(embed.length + 1 + label!.length)}`)
      );
    }
    const [address = "", ...shown] = inside.split(/\\?\|/);
    const link = moved(address, shown.length > 0 || embed ? shown.join("|") : address.replace(/^#/, ""));
    return link && embed + link;
  });
}
