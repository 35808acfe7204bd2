import * as z from "zod";
import { LANGUAGES } from "../i18n.js";
import { sorting } from "../memory/shared-notes.js";
import { project } from "../projects/project.js";
import type { Skill } from "../skills/skill-store.js";
import { skillDraft } from "../skills/write-skill.js";

export const evidence = z.object({
  path: z.string(),
  /** A turn of a conversation, or an entry of a memory note. */
  block: z.string().optional(),
  quote: z.string(),
});

/** A second model's answer to whether the quotes say what a memory says. `none`: it was asked, but gave no answer. */
const secondOpinion = z.enum(["yes", "no", "unsure", "none"]);

const grounds = z.object({
  /** Who proposed it. `agent` means an agent's own claim, with no evidence. */
  by: z.enum(["rule", "model", "curator", "agent"]),
  /** The agent that asked for it, with evidence or without. */
  agent: z.string().optional(),
  reason: z.string(),
  evidence: z.array(evidence),
  /** What the user typed into the command that led to this proposal. It needs no link, because the commit records it. */
  told: z.string().optional(),
  /** True if the user asked to review the change before it is applied. */
  needsApproval: z.boolean().optional(),
});

/** Identifies a memory by its text as well as its id, so that one which was reworded meanwhile no longer matches. */
const memoryRef = z.object({ id: z.string().optional(), text: z.string() });
/** `base` is the version that the proposal was worked out from. */
const aboutSkill = grounds.extend({ name: z.string(), base: z.string() });

export const patchParts = z.object({
  edits: z.array(z.object({ find: z.string(), replace: z.string() })),
  pitfalls: z.array(z.string()),
});

/** One claim of a research report. It has no free text besides the claim, which must keep to its quotes. */
const finding = z.object({
  claim: z.string(),
  evidence: z.array(evidence),
  /** What the vault already said on the point. A finding without it is new. */
  held: evidence.extend({ relation: z.enum(["agrees", "conflicts"]) }).optional(),
});

const report = z.object({
  topic: z.string(),
  language: z.enum(LANGUAGES),
  findings: z.array(finding),
  /** The articles that were read for it, whether or not a finding cites them. */
  sources: z.array(z.string()),
});

/** A change that someone other than the user wants. Nothing in one is trusted until the gate has checked it. */
export const proposal = z.discriminatedUnion("kind", [
  grounds.extend({
    kind: z.literal("memory"),
    type: z.enum(["fact", "preference", "profile"]),
    text: z.string(),
    topic: z.string().optional(),
    /** The project that it holds in. Without one it holds everywhere. */
    project: project.optional(),
    /** Set if the proposer is not sure that this is a lesson, so that the user decides. */
    isDoubtful: z.boolean().optional(),
    secondOpinion: secondOpinion.optional(),
    replaces: memoryRef.optional(),
  }),
  grounds.extend({ kind: z.literal("forget"), id: z.string() }),
  grounds.extend({ kind: z.literal("contradiction"), older: memoryRef, newer: memoryRef }),
  grounds.extend({
    kind: z.literal("understanding"),
    path: z.string(),
    base: z.array(z.string()),
    /** The skill that proposes the summary. A skill may cite any note, and may create the topic. */
    skill: z.string().optional(),
    /** The topic's notes that the author was shown. The summary has taken them in, even if it does not cite them. */
    read: z.array(z.string()).optional(),
    /** Sentences of `base` that stay as they are, before the new ones. */
    kept: z.array(z.string()).optional(),
    sentences: z.array(z.object({ text: z.string(), evidence: z.array(evidence) })),
  }),
  grounds.extend({ kind: z.literal("sorting"), ...sorting.shape }),
  grounds.extend({
    kind: z.literal("skill"),
    draft: skillDraft,
    /** By default it belongs to the project of the conversation that it cites. */
    project: project.optional(),
    isGeneral: z.boolean().optional(),
  }),
  aboutSkill.extend({ kind: z.literal("patch"), ...patchParts.shape }),
  aboutSkill.extend({ kind: z.literal("age"), state: z.enum(["stale", "archived"]), since: z.string() }),
  aboutSkill.extend({ kind: z.literal("rollback"), to: z.int(), content: z.string() }),
  aboutSkill.extend({ kind: z.literal("merge"), other: z.string(), otherBase: z.string() }),
  grounds.extend({
    kind: z.literal("clash"),
    name: z.string(),
    /** The source's version, which an update has merged in all but these places. */
    version: z.string(),
    /** Each file in base64, with the user's words and with the source's. Either is absent if that side has no file. */
    files: z.array(z.object({ name: z.string(), kept: z.base64().optional(), offered: z.base64().optional() })),
  }),
  grounds.extend({
    kind: z.literal("filing"),
    path: z.string(),
    base: z.string(),
    topic: z.string().optional(),
    mentions: z.array(z.string()),
    newBooks: z.array(z.string()),
    facts: z.array(z.string()),
    opinions: z.array(z.string()),
  }),
  grounds.extend({
    kind: z.literal("output"),
    skill: z.string(),
    title: z.string(),
    text: z.string(),
    /** Makes it a research report, which is written from these parts. `text` then only lists the claims. */
    report: report.optional(),
  }),
]);

export type Evidence = z.infer<typeof evidence>;
export type Finding = z.infer<typeof finding>;
export type Report = z.infer<typeof report>;
export type SecondOpinion = z.infer<typeof secondOpinion>;
export type MemoryRef = z.infer<typeof memoryRef>;
export type Proposal = z.infer<typeof proposal>;
export type ProposalOf<Kind extends Proposal["kind"]> = Extract<Proposal, { kind: Kind }>;

/** Runs proposals through the gate without applying them. Returns, in English, the faults that their author could fix. */
export type DryRun = (proposals: Proposal[]) => Promise<string[]>;

/** A patch that adds the user's exact words to a skill's pitfalls. It needs no model. */
export function pitfallFor({ name, version }: Skill, words: string, cited: Evidence[]): ProposalOf<"patch"> {
  return {
    kind: "patch",
    by: "rule",
    name,
    base: version,
    edits: [],
    pitfalls: [words],
    reason: words,
    evidence: cited,
  };
}
