import type { App, TFile } from "obsidian";
import { writeProperties } from "../../daemon/core/notes/properties.js";
import { excerpt } from "../../daemon/core/text/script.js";
import type { Layout } from "../../daemon/core/vault/layout.js";
import { foldedPath, folderOf, safeFileName, type VaultPath } from "../../daemon/core/vault/paths.js";
import type { Citations } from "../recall/citations.js";
import { isAllComment, linkToFile } from "../recall/cite.js";
import type { Group } from "../recall/found.js";
import { asMarkdown } from "../recall/literal.js";
import type { Passage } from "../recall/passage.js";
import type { Subject } from "../recall/subject.js";
import { t } from "../words/index.js";
import { HEADING_LENGTH, headingOf } from "./heading.js";

/** A group, with the passages that the user chose from it. */
export interface OutlinePart {
  group: Group;
  passages: Passage[];
}

const TITLE_LENGTH = 36;

/**
 * A path beside the draft that no file has yet, in any letter case. It is never in Notewell's own folder, where a new
 * note would be taken for a thought or a part of a skill.
 */
export function freePath({ vault }: App, layout: Layout, { type, text, file }: Subject): VaultPath {
  const folder = file && folderOf(file.path) && !layout.owns(file.path) ? `${folderOf(file.path)}/` : "";
  const about = type === "search" || !file ? text : file.basename;
  const name = t.gather.name(safeFileName(excerpt(about, TITLE_LENGTH))).trim();
  const taken = new Set(vault.getFiles().flatMap(({ path }) => (path.startsWith(folder) ? foldedPath(path) : [])));
  for (let copy = 1; ; copy++) {
    const path = `${folder}${name}${copy > 1 ? ` ${copy}` : ""}.md`;
    if (!taken.has(foldedPath(path))) return path;
  }
}

/** Writes the points as headings, with their quotes below. Throws if a source no longer holds what the user saw. */
export async function outlineOf(
  { app, citations }: { app: App; citations: Citations },
  subject: Subject,
  parts: OutlinePart[],
  into: VaultPath,
): Promise<string> {
  const blocks = [t.gather.about(aboutOf(app, subject, into))];
  for (const { group, passages } of parts) {
    const { point } = group;
    if (point) blocks.push(`## ${headingOf(point, subject)}`);
    else if (parts.length > 1 && passages.length > 0) blocks.push(`## ${t.points.whole}`);
    if (point?.match === "none" && passages.length === 0) blocks.push(`_${t.points.nothing}_`);
    for (const passage of passages) {
      const { text } = await citations.checked(passage, isAllComment(passage) ? "link" : "quote", { path: into });
      blocks.push(...(passage.stance ? [t.gather.stance(t.stances[passage.stance])] : []), text);
    }
  }
  // The property keeps the note out of recall, where its quotes would crowd out their own sources.
  return `${writeProperties({ notewell: "gathered" })}${blocks.join("\n\n")}\n`;
}

function aboutOf(app: App, { type, text, file }: Subject, into: VaultPath): string {
  const link = (draft: TFile) => linkToFile(app, draft, into);
  return type === "search" || !file ? `“${asMarkdown(excerpt(text, HEADING_LENGTH))}”` : link(file);
}
