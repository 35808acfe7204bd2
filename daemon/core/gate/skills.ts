import { placeOf } from "../memory/citations.js";
import { located } from "../memory/scope.js";
import { localDate } from "../notes/dates.js";
import { reachOf } from "../projects/reach.js";
import { dangerIn } from "../safety/screen.js";
import { lintSkill } from "../skills/lint.js";
import { isOfferedIn, withProject } from "../skills/scope.js";
import { withoutSection } from "../skills/sections.js";
import { SkillStore } from "../skills/skill-store.js";
import { readSkillFile } from "../skills/skill.js";
import { writeSkill } from "../skills/write-skill.js";
import { asCodeBlock } from "../text/code-spans.js";
import { excerpt } from "../text/script.js";
import { folderOf } from "../vault/paths.js";
import { gateMessages } from "./messages.js";
import type { ProposalOf } from "./proposal.js";
import { keyWords, similarity, overlap } from "./wording.js";
import { type GateContext, type Effect, refuse, refuseRepeat, requireSafe } from "./context.js";
import type { VerifiedQuote } from "./evidence.js";
import { sourcesOf } from "./skill-sources.js";
import { requireSeen, restsOnToolOutput, seenBy } from "./support.js";

const NAME = /^(?!(?:con|prn|aux|nul|com\d|lpt\d)$)[a-z0-9]+(?:-[a-z0-9]+)*$/;
const SCRIPT_NAME = /^(?!(?:con|prn|aux|nul|com\d|lpt\d)\.)\w[\w-]{0,60}\.[a-z0-9]{1,4}$/i;
const MIN_SUPPORT = 0.4;
export const NEAR_DUPLICATE = 0.65;
export const NEW_SKILL = "new skill ";

export const instructionWords = (body: string) =>
  keyWords(withoutSection(body, "sources").replace(/^#.*|\bWhy:|原因：/gm, ""));

export async function addSkill(
  gate: GateContext,
  proposed: ProposalOf<"skill">,
  citations: VerifiedQuote[],
): Promise<Effect> {
  const { overlay, layout, lookups } = gate;
  const { draft, told } = proposed;
  const { name, scripts } = draft;
  if (!NAME.test(name)) refuse(gateMessages.badSkillName({ name: excerpt(name, 64) }));
  const misnamed = scripts.find((script) => !SCRIPT_NAME.test(script.name));
  if (misnamed) refuse(gateMessages.badScriptName({ name: excerpt(misnamed.name, 64) }));
  // An agent's own claim has no source to check against, so it always goes to review.
  const isOwnWord = proposed.by === "agent";
  if (citations.length === 0 && !told && !isOwnWord) refuse(gateMessages.noEvidence());
  const today = localDate(gate.date);
  const text = writeSkill(draft, today, sourcesOf(citations, proposed, today, draft.description));
  requireSafe(withoutSection(text, "sources"), told ?? "", ...scripts.map((script) => script.text));
  const errors = errorsIn(
    name,
    text,
    scripts.map((script) => `scripts/${script.name}`),
  );
  if (errors.length > 0) {
    const problems = errors.reduce((first, second) => gateMessages.clauses({ first, second }));
    refuse(gateMessages.belowStandard({ problems }));
  }
  if (draft.steps.length < 2) refuse(gateMessages.oneStep());

  const seen = seenBy(citations, told);
  const actions = draft.steps.map((step) => step.do);
  const remarks = [draft.verify, ...draft.steps.map(({ why }) => why), ...draft.pitfalls, ...draft.whenToUse];
  const steps = actions.join("\n");
  if (!isOwnWord) {
    if (overlap(steps, seen.said) < MIN_SUPPORT) refuse(gateMessages.stepsUnsupported());
    requireSeen(
      [...actions, ...remarks, ...scripts.map((script) => asCodeBlock(script.text.replace(/^#!.*/, ""), ""))],
      seen,
    );
  }

  const words = instructionWords(readSkillFile(text).body);
  const project = await projectFor(gate, proposed);
  const skills = await new SkillStore(overlay, layout).all();
  const twin = skills
    .filter((skill) => isOfferedIn(skill, project))
    .find(
      (skill) => skill.name.toLowerCase() === name || similarity(words, instructionWords(skill.body)) >= NEAR_DUPLICATE,
    );
  if (twin) {
    refuse(
      (twin.state === "archived" ? gateMessages.coveredByArchived : gateMessages.covered)({ name: twin.name }),
      "outdated",
    );
  }
  const namesake = skills.find((skill) => skill.name.toLowerCase() === name);
  if (namesake) refuse(gateMessages.folderTaken({ folder: folderOf(namesake.path) }));
  const elsewhere = skills.filter((skill) => !isOfferedIn(skill, project)).map((skill) => NEW_SKILL + skill.name);
  const lesson = excerpt(`${draft.description} ${steps}`, 600);
  const declined = (await lookups.lessons()).find(
    (each) =>
      each.subject.startsWith(NEW_SKILL) &&
      !elsewhere.includes(each.subject) &&
      (each.subject === NEW_SKILL + name || similarity(keyWords(each.text), keyWords(lesson)) >= 0.6),
  );
  if (declined && (told === undefined || (declined.state === "proposed" && declined.text === lesson))) {
    refuseRepeat(declined);
  }

  const folder = `${layout.skills}/${name}`;
  if ((await overlay.filesIn(folder)).length > 0) refuse(gateMessages.folderTaken({ folder }));
  await overlay.write(`${folder}/SKILL.md`, withProject(text, project));
  for (const script of scripts) await overlay.write(`${folder}/scripts/${script.name}`, `${script.text.trimEnd()}\n`);
  const isVouched =
    (told !== undefined || citations.some(({ isUsers }) => isUsers)) && !restsOnToolOutput(actions, remarks, seen);
  const review = scripts.length > 0 ? gateMessages.bringsScripts() : isVouched ? undefined : gateMessages.notTheUsers();
  return { summary: `Learn skill ${name}`, subject: NEW_SKILL + name, text: lesson, review };
}

/** A skill belongs to the project that it was learned in, unless the user said that it holds everywhere. */
async function projectFor({ overlay, layout }: GateContext, proposed: ProposalOf<"skill">) {
  const { project, isGeneral, evidence, told = "" } = proposed;
  const said = [told, ...evidence.map(({ quote }) => quote)];
  if (isGeneral || said.some((words) => reachOf(words) === "everywhere")) return undefined;
  const cited = evidence.find(({ path }) => layout.kindOf(path) === "conversation");
  return located(overlay, project ?? (cited && (await placeOf(overlay, cited.path)).repository));
}

const errorsIn = (name: string, text: string, files: string[]) =>
  lintSkill(name, text, files, dangerIn).flatMap(({ level, message }) => (level === "error" ? message : []));
