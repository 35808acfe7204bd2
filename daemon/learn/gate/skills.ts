import { diffWords } from "diff";
import { localDate } from "../../core/notes/dates.js";
import { inertMarkdown } from "../../core/safety/inert-markdown.js";
import { skillSubject } from "../../core/skills/commands.js";
import { lintSkill } from "../../core/skills/lint.js";
import { withItemIn, withoutSection } from "../../core/skills/sections.js";
import { Shelf, type Skill } from "../../core/skills/shelf.js";
import { isAgentMade, isPinned, readSkillFile } from "../../core/skills/skill.js";
import { writeSkill } from "../../core/skills/write-skill.js";
import { asCodeBlock } from "../../core/text/code-spans.js";
import { cleanText, lineEndOf } from "../../core/text/lines.js";
import { excerpt, hasCjk } from "../../core/text/script.js";
import type { ProposalOf } from "../proposal.js";
import { comparable, keyWords, likeness, overlap, saysTheSame, standsIn, withoutNumbers } from "../wording.js";
import { type Checking, type Effect, refuse, refuseRepeat, screen } from "./context.js";
import { cite, type Witness } from "./evidence.js";
import { requireSeen, restsOnToolOutput, seenBy } from "./support.js";

const NAME = /^(?!(?:con|prn|aux|nul|com\d|lpt\d)$)[a-z0-9]+(?:-[a-z0-9]+)*$/;
const SCRIPT_NAME = /^(?!(?:con|prn|aux|nul|com\d|lpt\d)\.)\w[\w-]{0,60}\.[a-z0-9]{1,4}$/i;
const SMALL_PATCH = { edits: 5, shareRemoved: 0.25, linesAdded: 20 };
const LEAST_SUPPORT = 0.4;
export const NEAR_DUPLICATE = 0.65;
const NOT_THE_USERS = "It rests on what an assistant or a tool said, more than on your own words.";

export const instructionWords = (body: string) =>
  keyWords(withoutSection(body, "sources").replace(/^#.*|\bWhy:|原因：/gm, ""));

export async function addSkill(
  checking: Checking,
  proposed: ProposalOf<"skill">,
  witnesses: Witness[],
): Promise<Effect> {
  const { overlay, layout, past } = checking;
  const { draft, told } = proposed;
  const { name, scripts } = draft;
  if (!NAME.test(name)) refuse(`"${excerpt(name, 64)}" cannot name a skill: use a-z, 0-9 and single hyphens`);
  const misnamed = scripts.find((script) => !SCRIPT_NAME.test(script.name));
  if (misnamed) refuse(`"${excerpt(misnamed.name, 64)}" is not a plain file name for scripts/`);
  if (witnesses.length === 0 && !told) refuse("it cites no evidence");
  const today = localDate(checking.date);
  const text = writeSkill(draft, today, sourcesOf(witnesses, told, today, draft.description));
  screen(withoutSection(text, "sources"), told ?? "", ...scripts.map((script) => script.text));
  const errors = errorsIn(
    name,
    text,
    scripts.map((script) => `scripts/${script.name}`),
  );
  if (errors.length > 0) refuse(`it falls short of the authoring standard: ${errors.join("; ")}`);
  if (draft.steps.length < 2) refuse("one step is a memory, not a skill");

  const seen = seenBy(witnesses, told);
  const actions = draft.steps.map((step) => step.do);
  const remarks = [draft.verify, ...draft.steps.map(({ why }) => why), ...draft.pitfalls, ...draft.whenToUse];
  const steps = actions.join("\n");
  if (overlap(steps, seen.said) < LEAST_SUPPORT) refuse("its steps are not what happened in the source");
  requireSeen(
    [...actions, ...remarks, ...scripts.map((script) => asCodeBlock(script.text.replace(/^#!.*/, ""), ""))],
    seen,
  );

  const words = instructionWords(readSkillFile(text).body);
  const twin = (await new Shelf(overlay, layout).all()).find(
    (skill) => skill.name.toLowerCase() === name || likeness(words, instructionWords(skill.body)) >= NEAR_DUPLICATE,
  );
  if (twin) {
    refuse(`the ${twin.state === "archived" ? "archived " : ""}skill ${twin.name} covers this already`, "outdated");
  }
  const lesson = excerpt(`${draft.description} ${steps}`, 600);
  const declined = (await past.lessons()).find(
    (each) =>
      each.subject.startsWith(NEW_SKILL) &&
      (each.subject === NEW_SKILL + name || likeness(keyWords(each.text), keyWords(lesson)) >= 0.6),
  );
  if (declined && (told === undefined || (declined.state === "proposed" && declined.text === lesson))) {
    refuseRepeat(declined);
  }

  const folder = `${layout.skills}/${name}`;
  if ((await overlay.filesIn(folder)).length > 0) refuse(`${folder} holds other files`);
  await overlay.write(`${folder}/SKILL.md`, text);
  for (const script of scripts) await overlay.write(`${folder}/scripts/${script.name}`, `${script.text.trimEnd()}\n`);
  const isVouched =
    (told !== undefined || witnesses.some(({ isUsers }) => isUsers)) && !restsOnToolOutput(actions, remarks, seen);
  const review =
    scripts.length > 0 ? "It brings scripts, which an agent could run." : isVouched ? undefined : NOT_THE_USERS;
  return { summary: `Learn skill ${name}`, subject: NEW_SKILL + name, text: lesson, review };
}

export const NEW_SKILL = "new skill ";

export async function patchSkill(
  checking: Checking,
  proposed: ProposalOf<"patch">,
  witnesses: Witness[],
): Promise<Effect> {
  const { overlay, layout, past } = checking;
  const { edits, pitfalls, told, by, reason } = proposed;
  const shelf = new Shelf(overlay, layout);
  const skill = await shelf.named(proposed.name);
  if (witnesses.length === 0 && !told) refuse("it cites no evidence");
  screen(told ?? "", ...edits.map(({ replace }) => replace), ...pitfalls);
  const today = localDate(checking.date);
  const fresh = pitfalls.filter((pitfall) => pitfall.trim() && !standsIn(pitfall, skill.body));
  const original = (await overlay.text(skill.path))!;
  let text = withEdits(original, edits);
  const added = [addedWords(original, text), ...fresh].join(" ").trim();
  if (text === original && fresh.length === 0) refuse(`${skill.name} says that already`, "known");
  requireSmall(skill, text, proposed);

  const seen = seenBy(witnesses, told, skill.text);
  const replacements = edits.map(({ replace }) => replace);
  const news = withoutNumbers(added.replace(/\bWhy:|原因：/g, " "));
  const isBorneOut = (some: Witness[], least: number) =>
    keyWords(news).size === 0 || overlap(news, [told, ...some.map(({ context }) => context)].join("\n")) >= least;
  if (by === "model") {
    requireSeen([...replacements, ...fresh], seen);
    if (!isBorneOut(witnesses, LEAST_SUPPORT / 2)) refuse("the quoted words do not ask for that change");
  }
  const users = witnesses.filter(({ isUsers }) => isUsers);
  const isVouched =
    (told !== undefined || users.length > 0) &&
    isBorneOut(users, LEAST_SUPPORT / 2) &&
    !restsOnToolOutput(replacements, fresh, seen);
  const lesson = excerpt(added || `Remove: ${addedWords(text, original)}`, 600);
  const declined = (await past.lessons()).find(
    (each) =>
      each.subject === skillSubject(skill.name) &&
      !(each.state === "made" && standsIn(each.text, skill.text)) &&
      (saysTheSame(lesson, each.text, 0.6) ||
        ` ${comparable(lesson)} `.includes(` ${comparable(each.text)} `) ||
        (each.state !== "made" && reason !== "" && saysTheSame(reason, each.reason ?? "", 0.8)) ||
        (each.state === "undone" && witnesses.some(({ link }) => link === each.evidence))),
  );
  if (declined && told === undefined) refuseRepeat(declined);

  const sources = sourcesOf(witnesses, told, today, skill.description);
  // A pitfall in the user's own words carries its source. A model's wording is traced in the list of sources.
  for (const pitfall of fresh) {
    text = withItemIn(
      text,
      "pitfalls",
      by === "rule" ? `${inertMarkdown(cleanText(pitfall).trim())} (${sources[0]!.split(/: |：/)[0]})` : pitfall.trim(),
    );
  }
  if (by !== "rule") text = withItemIn(text, "sources", sources.join("; "));
  const files = await shelf.filesOf(skill);
  const old = new Set(lintSkill(skill.name, original, files).map(({ rule }) => rule));
  const errors = lintSkill(skill.name, text, files).filter(
    ({ rule, level }) =>
      (!old.has(rule) || (rule === "length" && isAgentMade(skill))) && (level === "error" || rule === "safety"),
  );
  if (errors[0]) refuse(`it would leave ${skill.name} short of the authoring standard: ${errors[0].message}`);
  await overlay.write(skill.path, text);
  const review =
    (await reasonToAsk(checking, skill)) ??
    (skill.version === proposed.base ? undefined : "The skill changed while this was being worked out.") ??
    (isVouched ? undefined : NOT_THE_USERS);
  return {
    summary: `Patch skill ${skill.name}: ${excerpt(reason, 50)}`,
    subject: skillSubject(skill.name),
    text: lesson,
    review,
  };
}

async function reasonToAsk({ past }: Checking, skill: Skill): Promise<string | undefined> {
  if (!isAgentMade(skill)) return "The skill was written by hand.";
  if (isPinned(skill)) return "The skill is pinned.";
  return (await past.isHandEdited(skill)) ? "You have edited the skill by hand." : undefined;
}

const errorsIn = (name: string, text: string, files: string[]) =>
  lintSkill(name, text, files).flatMap(({ level, message }) => (level === "error" ? message : []));

function sourcesOf(witnesses: Witness[], told: string | undefined, today: string, description: string): string[] {
  const isChinese = hasCjk(description);
  const links = witnesses.map((witness) => `${witness.date} ${cite(witness, isChinese ? "出处" : "source")}`);
  const words = told && inertMarkdown(excerpt(told, 300));
  return [
    ...new Set(links),
    ...(words ? [isChinese ? `${today}，你的原话：${words}` : `${today}, your words: ${words}`] : []),
  ];
}

function withEdits(text: string, edits: ProposalOf<"patch">["edits"]): string {
  const inFile = (part: string) => cleanText(part).replaceAll("\n", lineEndOf(text));
  return edits.reduce((result, { find, replace }) => {
    const parts = find === "" ? [] : result.split(inFile(find));
    if (parts.length !== 2) {
      refuse(
        `"${excerpt(find, 50)}" ${parts.length > 2 ? "stands more than once in" : "is not, or no longer, in"} the skill`,
      );
    }
    return parts.join(inFile(replace));
  }, text);
}

const changedParts = (before: string, after: string) =>
  diffWords(cleanText(before), cleanText(after), { maxEditLength: 2000 }) ??
  refuse("it is a rewrite, not a small edit");

function addedWords(before: string, after: string): string {
  return changedParts(before, after)
    .flatMap(({ added, value }) => (added ? value.trim() : []))
    .join(" ");
}

function requireSmall(skill: Skill, text: string, { edits, pitfalls }: ProposalOf<"patch">): void {
  const patched = readSkillFile(text);
  const settings = ({ properties }: typeof patched) =>
    JSON.stringify(
      [...properties].filter(([name]) => name !== "description"),
      (_, value: unknown) => (value instanceof Map ? [...value] : value),
    );
  if (settings(patched) !== settings(skill) || patched.problem !== skill.problem) {
    refuse("it changes the skill's name, tools or metadata");
  }
  const lines = (each: string) => each.split("\n").length;
  const isSmall =
    edits.length + pitfalls.length <= SMALL_PATCH.edits &&
    addedWords(patched.body, skill.body).length <= Math.max(80, SMALL_PATCH.shareRemoved * skill.body.length) &&
    lines([patched.body, ...pitfalls].join("\n")) - lines(skill.body) <= SMALL_PATCH.linesAdded;
  if (!isSmall) refuse("it is a rewrite, not a small edit");
}
