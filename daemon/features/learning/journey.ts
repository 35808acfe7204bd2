import type * as z from "zod";
import { instructionWords } from "../../core/gate/skills.js";
import { keyWords } from "../../core/gate/wording.js";
import { changeIdOf, memoryIdOf } from "../../core/memory/remember.js";
import { repeatKeyOf } from "../../core/memory/repeats.js";
import { referencesInProse } from "../../core/notes/references.js";
import { shareWithin } from "../../core/recall/similarity.js";
import { unescaped } from "../../core/safety/inert-markdown.js";
import { sectionText } from "../../core/skills/sections.js";
import { FIELDS } from "../../core/skills/skill.js";
import type { Use } from "../../core/skills/uses.js";
import { excerpt } from "../../core/text/script.js";
import type { Layout } from "../../core/vault/layout.js";
import { noteNameOf, type VaultPath } from "../../core/vault/paths.js";
import { LEARNING_OPERATIONS } from "./api.js";
import type { ExistingKnowledge } from "./lessons/existing-knowledge.js";

type Journey = z.infer<typeof LEARNING_OPERATIONS.journey.output>;

export interface Step {
  id: string;
  date: string;
  action?: string;
  summary: string;
  paths: VaultPath[];
  undoes?: string;
}

/** A memory is related to a skill if it names the skill, or if the skill contains this share of its words. */
const RELATED_SHARE = 0.7;

export function journeyOf(
  { memories, superseded, skills }: Omit<ExistingKnowledge, "lessons">,
  {
    steps,
    uses,
    repeats,
    layout,
    resolve,
  }: {
    steps: Step[];
    uses: Map<string, Use[]>;
    repeats: Map<string, string[]>;
    layout: Layout;
    resolve: (link: string, from: VaultPath) => VaultPath | undefined;
  },
): Journey {
  const nodes = new Map<string, Journey["nodes"][number]>();
  const edges: Journey["edges"] = [];
  const cite = (from: string, citing: VaultPath, text = "") => {
    for (const path of new Set(referencesInProse(text).links.map((link) => resolve(link, citing)))) {
      if (!path || path === citing || layout.skillOf(path)) continue;
      nodes.set(path, {
        id: path,
        kind: layout.kindOf(path) === "conversation" ? "conversation" : "note",
        label: noteNameOf(path),
        path,
      });
      edges.push({ from, to: path, kind: "evidence" });
    }
  };
  const skillWords = skills.map(({ name, path, state, metadata, text, body }) => {
    const id = `skill:${name}`;
    const date = metadata.get(FIELDS.created) ?? steps.find(({ paths }) => paths.includes(path))?.date.slice(0, 10);
    nodes.set(id, {
      id,
      kind: "skill",
      label: name,
      path,
      ...(date && { date }),
      state,
      uses: uses.get(name)?.length ?? 0,
    });
    cite(id, path, sectionText(text, "sources"));
    return { id, name, words: instructionWords(body) };
  });
  for (const memory of [...memories, ...superseded]) {
    const { text, path, date, until, origin, start, id = `${path}:${start + 1}` } = memory;
    const repeated = repeats.get(repeatKeyOf(memory));
    nodes.set(id, {
      id,
      kind: "memory",
      label: excerpt(unescaped(text), 120),
      path,
      ...(date && { date }),
      state: until ? "superseded" : "active",
      ...(repeated && { repeats: repeated.length, repeatedAt: repeated.at(-1)! }),
    });
    cite(id, path, origin);
    const successor = /superseded by (m-\w+)/.exec(origin ?? "")?.[1];
    if (successor) edges.push({ from: successor, to: id, kind: "supersedes" });
    const words = keyWords(text);
    for (const skill of until ? [] : skillWords) {
      const isRelated =
        (skill.name.includes("-") && text.includes(skill.name)) ||
        (words.size > 2 && shareWithin(words, skill.words) >= RELATED_SHARE);
      if (isRelated) edges.push({ from: id, to: skill.id, kind: "related" });
    }
  }

  const timeline = steps
    .filter(
      ({ action, paths }) =>
        action !== "propose" && paths.some((path) => layout.kindOf(path) === "memory" || layout.skillOf(path)),
    )
    .map(({ id, date, action = "edit", summary, paths, undoes }) => {
      const skill = paths.map((path) => layout.skillOf(path)).find(Boolean);
      const node = skill ? `skill:${skill}` : memoryIdOf(changeIdOf(undoes ?? id));
      return { date, change: id, action, summary, ...(nodes.has(node) && { node }) };
    });
  return {
    timeline,
    nodes: [...nodes.values()],
    edges: edges.filter(({ from, to }) => nodes.has(from) && nodes.has(to)),
  };
}
