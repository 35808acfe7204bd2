import { exactText, sameBytes } from "../../../core/changes/overlay.js";
import type { Skill } from "../../../core/skills/skill-store.js";
import { readSkillFile } from "../../../core/skills/skill.js";
import { folderOf } from "../../../core/vault/paths.js";
import type { History } from "../../../kernel/ports/history.js";
import { type Origin, versionOf } from "../origin.js";

export const CHANGES_FILE = "CHANGES.md";

const MAX = { commits: 60, changes: 20, parts: 6 };

/** The text under each heading, with the description as a part of its own. */
function partsOf(text: string): Map<string, string> {
  const { description, body } = readSkillFile(text);
  const parts = new Map([["the description", description]]);
  for (const part of body.split(/^(?=#{2,3} )/m)) {
    const title = /^#{2,3} (.*)/.exec(part)?.[1]?.trim();
    const name = title ? `"${title}"` : "the opening";
    parts.set(name, (parts.get(name) ?? "") + part.trim());
  }
  return parts;
}

interface Export {
  /** SKILL.md as it is exported. */
  text: string;
  files: string[];
  /** Takes what is personal out of an earlier SKILL.md. */
  shared: (text: string) => string;
}

/**
 * Says when the skill changed, and in which parts. It takes no word from a commit's message, which may quote feedback,
 * and names only headings and files that the export has.
 */
export async function changeList(history: History, skill: Skill, origin: Origin | undefined, exported: Export) {
  const [present, folder] = [partsOf(exported.text), folderOf(skill.path)];
  const lines: string[] = [];
  for (const commit of await history.log(MAX.commits, folder)) {
    const edits = (await history.readChange(commit)).edits.filter(({ before, after }) => !sameBytes(before, after));
    const main = edits.find(({ path }) => path === skill.path);
    const [was, became] = [main?.before, main?.after].map((bytes) =>
      partsOf(exported.shared((bytes && exactText(bytes)) ?? "")),
    );
    const changed = [
      ...[...present.keys()].filter((part) => was!.get(part) !== became!.get(part)),
      ...exported.files.filter((file) => edits.some((edit) => edit !== main && edit.path === `${folder}/${file}`)),
    ];
    const day = commit.date.slice(0, 10);
    const parts = changed.slice(0, MAX.parts).join(", ") + (changed.length > MAX.parts ? " and more" : "");
    if (main && !main.before) {
      lines.push(`- ${day}: ${commit.action === "add-skill" ? "Added from its source" : "Added"}.`);
    } else if (parts) {
      lines.push(`- ${day}: ${commit.action === "update-skill" ? "The source changed" : "Changed"} ${parts}.`);
    }
  }
  // A folder's path would tell a team nothing, except the user's name.
  const isPublished = origin?.commit !== undefined && /^(?:https?|ssh|git):|^[^/]+@/.test(origin.source);
  const basis = isPublished ? [`Based on ${origin.source} at ${versionOf(origin)}.`] : [];
  const list = [...new Set(lines)].slice(0, MAX.changes).join("\n") || "No change has been recorded yet.";
  return `${["# Changes", ...basis, list].join("\n\n")}\n`;
}
