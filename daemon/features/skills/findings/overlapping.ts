import { alikePairs } from "../../../core/gate/alike-pairs.js";
import { instructionWords } from "../../../core/gate/skills.js";
import { keyWords } from "../../../core/gate/wording.js";
import { sentences } from "../../../core/i18n.js";
import { isSameProject } from "../../../core/projects/project.js";
import { shareWithin } from "../../../core/recall/similarity.js";
import { projectOfSkill } from "../../../core/skills/scope.js";
import { withoutSection } from "../../../core/skills/sections.js";
import { linesOf } from "../../../core/text/lines.js";
import { excerpt } from "../../../core/text/script.js";
import type { Finding } from "../../../kernel/finding.js";
import { skillChange } from "../changes.js";
import type { FindingDeps, JudgedSkill } from "./judged-skill.js";
import { findingMessages as messages } from "./messages.js";

type Worded = JudgedSkill & { words: Set<string> };

const MIN_LIKENESS = 0.6;
/** Two shorter skills can share most of their words by chance. */
const MIN_WORDS = 6;
/** A line is the skill's own if the other skill has less than this share of its key words. */
const OWN_LINE = 0.7;
const EXACT = /`[^`\n]+`|\d+/g;
const MAX = { quoted: 2, previewed: 12 };

/** Pairs of skills that say mostly the same. `wasAsked` is given two names in alphabetical order. */
export function overlappingSkills(
  deps: Pick<FindingDeps, "writes">,
  judged: JudgedSkill[],
  wasAsked: (names: string[]) => boolean,
): Finding[] {
  // Of any two, the earlier one here is kept: the more used, then the one that must stay, then the older.
  const skills = judged
    .map((each): Worded => ({ ...each, words: instructionWords(each.skill.body) }))
    .filter(({ words }) => words.size >= MIN_WORDS)
    .sort(
      (a, b) =>
        b.uses.length - a.uses.length || Number(a.mayArchive) - Number(b.mayArchive) || a.lastActive - b.lastActive,
    );
  const spare = new Set<Worded>();
  const findings: Finding[] = [];
  const sets = skills.map(({ words }) => words);
  for (const { first, second, likeness } of alikePairs(sets, MIN_LIKENESS)) {
    const [kept, other] = [skills[first]!, skills[second]!];
    const names = [kept.skill.name, other.skill.name].sort();
    if (spare.has(kept) || spare.has(other) || !other.mayArchive || areVariants(kept, other) || wasAsked(names)) {
      continue;
    }
    spare.add(other);
    const { name, path } = other.skill;
    const own = linesOnlyIn(other, kept);
    const files = other.files.filter((file) => !kept.files.includes(file)).slice(0, MAX.previewed);
    const quotes = own.slice(0, MAX.quoted).map((line) => messages.quoted({ line: excerpt(line, 100) }));
    findings.push({
      kind: "overlapping-skills",
      key: names.join(" "),
      paths: [path, kept.skill.path],
      title: messages.overlaps({ name, kept: kept.skill.name }),
      why: sentences(
        messages.shareWords({ percent: Math.round(100 * likeness) }),
        messages.usesOfBoth({ name, uses: other.uses.length, kept: kept.skill.name, keptUses: kept.uses.length }),
        own.length > 0 ? messages.ownLines({ name, count: own.length, quotes }) : messages.noOwnLines({ name }),
        files.length > 0 && messages.ownFiles({ files }),
      ),
      fix: messages.archiveSpare({ name, kept: kept.skill.name }),
      ...(own.length > 0 && { preview: previewOf(path, own) }),
      worth: 0.6 * 0.9 ** findings.length,
      apply: () => deps.writes.submit(skillChange, { asked: { command: "archive", name } }),
    });
  }
  return findings;
}

/** Skills for two projects are alike on purpose, and so are two like `deploy-staging` and `deploy-production`. */
function areVariants(one: Worded, other: Worded): boolean {
  const projects = [projectOfSkill(one.skill), projectOfSkill(other.skill)] as const;
  if ((projects[0] ?? projects[1]) && !isSameProject(...projects)) return true;
  const hasOwnSubject = ({ skill, words }: Worded, rival: Worded) =>
    [...keyWords(skill.name.replace(/[-_]/g, " "))].some((word) => words.has(word) && !rival.words.has(word));
  return hasOwnSubject(one, other) && hasOwnSubject(other, one);
}

/** The lines that say something which the kept skill does not: new words, a number or a piece of code. */
function linesOnlyIn({ skill }: Worded, kept: Worded): string[] {
  const held = new Set(kept.skill.body.match(EXACT));
  return linesOf(withoutSection(skill.body, "sources"))
    .map((line) => line.replace(/^\s*(?:[-*+]|\d+[.)])\s+/, "").trim())
    .filter((line) => {
      const words = instructionWords(line);
      if (words.size === 0) return false;
      return shareWithin(words, kept.words) < OWN_LINE || line.match(EXACT)?.some((exact) => !held.has(exact));
    });
}

const previewOf = (path: string, lines: string[]) =>
  [`--- ${path}`, "+++ /dev/null", ...lines.slice(0, MAX.previewed).map((line) => `-${excerpt(line, 200)}`)].join("\n");
