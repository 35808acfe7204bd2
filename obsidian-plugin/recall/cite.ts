import { type App, parseLinktext, stripHeadingForLink, type TFile } from "obsidian";
import { BLOCK_ID } from "../../daemon/core/notes/plain-text.js";
import { percentDecoded, WIKILINK } from "../../daemon/core/notes/references.js";
import { piecesOf } from "../../daemon/core/text/code-spans.js";
import type { VaultPath } from "../../daemon/core/vault/paths.js";
import { insertInto } from "../host/insert.js";
import type { Insertion } from "../host/placement.js";
import type { Services } from "../host/services.js";
import { forCell } from "../host/tables.js";
import { t } from "../words/index.js";
import { type Passage, titleOf } from "./passage.js";

export type Form = "link" | "quote";

const MARKDOWN_LINK = /\[([^[\]\n]*)\]\((?:<([^<>\n]+)>|([^\s()]+))\)/;
const LINK = new RegExp(`${WIKILINK.source}|${MARKDOWN_LINK.source}`, "g");

/** A link to the passage, or the passage quoted above that link, written for the note at `into`. */
export function citation(app: App, passage: Passage, form: Form, into: VaultPath): Insertion {
  const { file, anchor, markdown } = passage;
  const title = titleOf(file.path);
  const heading = anchor && "heading" in anchor && anchor.heading !== title && stripHeadingForLink(anchor.heading);
  const subpath = anchor && "block" in anchor ? `#^${anchor.block}` : heading ? `#${heading}` : "";
  // A block's id tells a reader nothing.
  const alias = title !== file.basename || subpath.startsWith("#^") ? title : "";
  const link = linkTo(app, file, into, subpath, alias);
  if (form === "link" || markdown.trim() === "") return { text: link, isBlock: false };
  let words = "";
  for (const { type, text } of piecesOf(markdown).pieces) {
    const isInTable = /^[ \t>]*\|/.test(words.slice(words.lastIndexOf("\n") + 1) + text);
    words += type === "prose" ? relinked(app, text.replace(BLOCK_ID, ""), file, into, isInTable) : text;
  }
  const lines = [...words.trimEnd().split("\n"), "", `— ${link}`];
  return { text: lines.map((line) => (line === "" ? ">" : `> ${line}`)).join("\n"), isBlock: true };
}

export function insertCitation({ app, desk }: Services, passage: Passage, form: Form): void {
  const draft = desk.draft();
  if (!draft) throw new Error(t.insert.noDraft);
  if (draft.file === passage.file) throw new Error(t.insert.ownSource);
  insertInto(desk, draft, citation(app, passage, form, draft.file.path));
}

/** In the user's link style. Obsidian would embed a file that is not a note. */
function linkTo({ fileManager }: App, file: TFile, from: VaultPath, subpath: string, alias: string): string {
  return fileManager.generateMarkdownLink(file, from, subpath, alias).replace(/^!/, "");
}

/** A link such as `[[#Above]]` or `../b.md` would lead elsewhere from another note. The others stay as written. */
function relinked(app: App, prose: string, source: TFile, into: VaultPath, isInTable: boolean): string {
  const moved = (written: string, address: string, shown: string) => {
    const { path, subpath } = parseLinktext(address);
    const target = path === "" ? source : app.metadataCache.getFirstLinkpathDest(path, source.path);
    const isSame = path !== "" && target === app.metadataCache.getFirstLinkpathDest(path, into);
    if (!target || isSame) return written;
    const link = linkTo(app, target, into, subpath, shown);
    return isInTable ? forCell(link) : link;
  };
  // In one pass, or a link that was just written for the draft would be read as the source's.
  return prose.replace(LINK, (written, inside?: string, label?: string, angled?: string, bare?: string) => {
    if (inside === undefined) return moved(written, percentDecoded(angled ?? bare!), label!);
    const [address = "", ...shown] = inside.split(/\\?\|/);
    return moved(written, address, shown.length > 0 ? shown.join("|") : address.replace(/^#/, ""));
  });
}
