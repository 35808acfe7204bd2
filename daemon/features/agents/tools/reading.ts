import { NotewellError } from "../../../core/errors.js";
import { english } from "../../../core/i18n.js";
import { redact } from "../../../core/safety/secrets.js";
import { describeSkill } from "../../../core/skills/describe.js";
import { isOfferedIn } from "../../../core/skills/scope.js";
import type { Skill } from "../../../core/skills/skill-store.js";
import { excerpt } from "../../../core/text/script.js";
import { folderOf, isPdfPath } from "../../../core/vault/paths.js";
import { isPrivate } from "../../../core/vault/private-folders.js";
import { SeenSkills } from "../../../kernel/seen-skills.js";
import type { SkillsService } from "../../skills/index.js";
import type { ToolInput } from "../api.js";
import type { ContextDeps } from "../context.js";
import { shortMemory } from "../hooks/at-start.js";
import { offeredSkills } from "../offered-skills.js";
import { type ApprovalDeps, SkillApprovals } from "../skill-approvals.js";
import type { ScopedCaller } from "./caller.js";
import { OtherProjects } from "./scope.js";
import { NOT_THE_USERS } from "./searching.js";

export type ReadingDeps = ApprovalDeps &
  Pick<ContextDeps, "files" | "index" | "settings" | "projects"> & {
    skills: Pick<SkillsService, "readNote" | "uses" | "countUse">;
  };

const MAX = { ofNote: 20_000 };

const elsewhere = (what: string) =>
  new NotewellError(
    "forbidden",
    `${what} belongs to another project. If the user asks for it, give that as \`project\`.`,
  );

export async function readNote(
  deps: ReadingDeps,
  caller: ScopedCaller,
  { path, startLine = 1, endLine }: ToolInput<"read_note">,
): Promise<string> {
  const { view } = caller;
  const note = await deps.skills.readNote(view, path);
  const others = new OtherProjects(caller);
  if (await others.ownNote(note.path)) throw elsewhere(note.path);
  const lines = note.text.split("\n");
  for (const { start, end } of (await others.memoriesIn(note.path)).foreign) lines.fill("", start, end);
  const skills = view.layout.skillOf(note.path) ? await view.skills().all() : [];
  const holder = skills.find(({ path: main }) => note.path.startsWith(`${folderOf(main)}/`));
  if (holder) await usableSkill(deps, caller, holder.name);
  if (await new SeenSkills(deps.state, view.overlay()).hides(view.layout, note.path)) {
    throw new NotewellError(
      "forbidden",
      `${note.path} came from another source, and the user has not accepted it yet.`,
    );
  }
  const shown = pageOf(note.path, lines.join("\n"), startLine, endLine);
  return isPdfPath(note.path) ? `A PDF, ${NOT_THE_USERS}.\n${shown}` : shown;
}

function pageOf(path: string, text: string, startLine = 1, endLine = Infinity): string {
  const lines = text.replace(/\n$/, "").split("\n");
  if (startLine > Math.min(lines.length, endLine)) {
    throw new NotewellError("invalid", `${path} has lines 1 to ${lines.length}. Ask for some of those.`);
  }
  let length = 0;
  const shown = lines
    .slice(startLine - 1, endLine)
    .filter((line, at) => (length += line.length + 1) <= MAX.ofNote || at === 0);
  return `${path}, lines ${startLine}-${startLine + shown.length - 1} of ${lines.length}\n\n${shown.join("\n").slice(0, MAX.ofNote)}`;
}

export async function readMemory(deps: ReadingDeps, { project }: ScopedCaller): Promise<string> {
  return (await shortMemory(deps, project)).join("\n") || "Nothing is in the short memory yet.";
}

export async function listSkills(deps: ReadingDeps, { view, project }: ScopedCaller): Promise<string> {
  const uses = await deps.skills.uses();
  const skills = await new SeenSkills(deps.state, view.overlay()).onlySeen(await offeredSkills(view, project));
  const lines = skills.map((skill) => {
    const { name, description, worked, failed } = describeSkill(skill, uses);
    return `- ${name}: ${excerpt(description, 200)}${worked + failed > 0 ? ` (worked ${worked}, failed ${failed})` : ""}`;
  });
  return lines.join("\n") || "There are no skills yet.";
}

export async function visibleSkill({ view, project }: ScopedCaller, name: string): Promise<Skill> {
  const skill = await view.skills().find(name);
  if (skill && !isPrivate(view.settings, skill.path)) {
    if (!isOfferedIn(skill, project)) throw elsewhere(`The skill ${skill.name}`);
    return skill;
  }
  throw new NotewellError("not-found", `There is no skill "${excerpt(name, 64)}". list_skills names them.`);
}

async function usableSkill(deps: ApprovalDeps, caller: ScopedCaller, name: string): Promise<Skill> {
  const skill = await visibleSkill(caller, name);
  const hold = await new SkillApprovals(deps, caller.view).holdOn(skill);
  if (hold) {
    throw new NotewellError(
      "forbidden",
      `${skill.name} is not for agents yet: ${english(hold)}. Only the user may do that.`,
    );
  }
  return skill;
}

export async function viewSkill(
  deps: ReadingDeps,
  caller: ScopedCaller,
  { name, file }: ToolInput<"view_skill">,
): Promise<string> {
  const { view } = caller;
  const skill = await usableSkill(deps, caller, name);
  const all = await view.skills().filesOf(skill);
  const files = all.filter((each) => !isPrivate(view.settings, `${folderOf(skill.path)}/${each}`));
  if (file === undefined) {
    await deps.skills.countUse(skill, caller.agent);
    return [
      pageOf(skill.path, redact(view.policy.shown(skill.path, skill.text) ?? "")),
      ...(files.length > 0 ? [`Its other files: ${files.join(", ")}`] : []),
    ].join("\n\n");
  }
  const path = `${folderOf(skill.path)}/${file}`;
  const text = files.includes(file) ? await view.overlay().readable(path) : undefined;
  if (text === undefined) {
    throw new NotewellError("not-found", `${skill.name} has no text file "${excerpt(file, 80)}".`);
  }
  return pageOf(path, redact(view.policy.shown(path, text) ?? ""));
}
