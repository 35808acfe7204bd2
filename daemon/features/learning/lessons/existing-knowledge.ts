import { MEMORY_SUBJECT } from "../../../core/changes/plan.js";
import { type Memory, isAlwaysLoaded } from "../../../core/memory/memories.js";
import { memoryIdOf } from "../../../core/memory/remember.js";
import { holdsIn, type Project } from "../../../core/projects/project.js";
import { wholeTermsOf } from "../../../core/recall/terms.js";
import { shareWithin } from "../../../core/recall/similarity.js";
import { unescaped } from "../../../core/safety/inert-markdown.js";
import { redactedExcerpt } from "../../../core/safety/secrets.js";
import { isOfferedIn } from "../../../core/skills/scope.js";
import { withoutSection } from "../../../core/skills/sections.js";
import type { Skill } from "../../../core/skills/skill-store.js";
import { noteNameOf } from "../../../core/vault/paths.js";
import type { PastLesson } from "../../../core/gate/context.js";
import { instructionWords, NEW_SKILL } from "../../../core/gate/skills.js";
import { tagged } from "../../../kernel/model/material.js";
import { keyWords } from "../../../core/gate/wording.js";

/** What the vault has learned so far. A model sees the related part first, so that it merges and does not repeat. */
export interface ExistingKnowledge {
  memories: Memory[];
  superseded: Memory[];
  skills: Skill[];
  lessons: PastLesson[];
  /** The changes in which a rule proposed something that still waits for review. */
  waiting?: string[];
}

const MAX = { memories: 30, newestMemories: 8, listedSkills: 8, wholeSkills: 3, declined: 10, skillCharacters: 12_000 };
/** The share of its own words that the conversation must have for an item to be shown. */
const MIN_FIT = { memory: 0.15, skill: 0.25 };

export function best<T>(items: T[], max: number, score: (item: T) => number): T[] {
  return items
    .map((item) => ({ item, score: score(item) }))
    .filter((each) => each.score > 0)
    .sort((a, b) => b.score - a.score)
    .slice(0, max)
    .map(({ item }) => item);
}

export const memoriesHoldingIn = ({ memories }: ExistingKnowledge, project: Project | undefined) =>
  memories.filter((memory) => holdsIn(memory.project, project));

/** Leaves out other projects' skills, which a model must neither follow nor patch. */
export const withSkillsOf = (known: ExistingKnowledge, project: Project | undefined): ExistingKnowledge => ({
  ...known,
  skills: known.skills.filter((skill) => isOfferedIn(skill, project)),
});

/** Chinese is compared by pairs of characters, because any two texts share many single ones. */
const subjectWords = (text: string) => new Set(wholeTermsOf(text));

/** The memories that hold in the project and share words with the text. A few more may be reversed in other words. */
export function relatedMemories(known: ExistingKnowledge, text: string, project: Project | undefined): Memory[] {
  const words = subjectWords(text);
  const holding = memoriesHoldingIn(known, project);
  const related = best(
    holding,
    MAX.memories,
    (memory) => shareWithin(subjectWords(memory.text), words) - MIN_FIT.memory,
  );
  const newest = holding
    .filter((memory) => (memory.project ?? isAlwaysLoaded(noteNameOf(memory.path))) && !related.includes(memory))
    .sort((a, b) => (b.date ?? "").localeCompare(a.date ?? ""));
  return [...related, ...newest.slice(0, MAX.newestMemories)];
}

export function showMemories(memories: Memory[]): string[] {
  return memories.map(({ text, date, path, under }, at) =>
    tagged("memory", redactedExcerpt(unescaped(text), 400), { id: `m${at + 1}`, date, in: noteNameOf(path), under }),
  );
}

export const showSkill = ({ name, text }: Skill) => tagged("skill", withoutSection(text, "sources").trim(), { name });

/** Shows the most related skills in full, so that they can be patched, and the descriptions of other related ones. */
export function showSkills({ skills }: ExistingKnowledge, text: string, detail: "whole" | "listed"): string[] {
  const [words, lower] = [keyWords(text), text.toLowerCase()];
  const fit = (skill: Skill) =>
    Number(lower.includes(skill.name.toLowerCase())) +
    shareWithin(keyWords(`${skill.name} ${skill.description}`), words) +
    shareWithin(instructionWords(skill.body), words);
  const subject = subjectWords(text);
  const subjectFit = ({ name, description, body }: Skill) =>
    Number(lower.includes(name.toLowerCase())) +
    Math.max(
      ...[`${name} ${description}`, withoutSection(body, "sources")].map((part) =>
        shareWithin(subjectWords(part), subject),
      ),
    );
  const listed = best(skills, MAX.listedSkills, (skill) => subjectFit(skill) - MIN_FIT.skill);
  const whole = listed
    .filter(
      (skill) =>
        detail === "whole" &&
        skill.state !== "archived" &&
        skill.text.length <= MAX.skillCharacters &&
        fit(skill) >= 0.4,
    )
    .slice(0, MAX.wholeSkills);
  return listed.map((skill) =>
    whole.includes(skill)
      ? showSkill(skill)
      : tagged("skill", redactedExcerpt(skill.description, 150), { name: skill.name, shown: "description only" }),
  );
}

/** Shows only lessons that Notewell learned. What the user saved with `remember` and then removed is never sent. */
export function showDeclined(
  { lessons, memories, superseded, skills, waiting = [] }: ExistingKnowledge,
  text: string,
): string[] {
  const ids = new Set([...memories, ...superseded].map(({ id }) => id));
  const words = keyWords(text);
  const isGone = ({ subject, change, state }: PastLesson) => {
    if (subject === MEMORY_SUBJECT) return !ids.has(memoryIdOf(change));
    if (subject.startsWith(NEW_SKILL)) return !skills.some(({ name }) => NEW_SKILL + name === subject);
    return subject.startsWith("skill ") && state !== "made";
  };
  const gone = lessons.filter((lesson) => !lesson.isTold && !waiting.includes(lesson.change) && isGone(lesson));
  return best(gone, MAX.declined, (lesson) => shareWithin(keyWords(lesson.text), words) - 0.3).map((lesson) =>
    tagged("declined", redactedExcerpt(lesson.text, 200), { about: lesson.subject }),
  );
}
