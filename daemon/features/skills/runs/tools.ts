import * as z from "zod";
import { MAX_SUMMARY } from "../../../core/gate/notes.js";
import type { Proposal } from "../../../core/gate/proposal.js";
import type { RecallResult } from "../../../core/recall/schemas.js";
import type { Skill } from "../../../core/skills/skill-store.js";
import { toolsOf } from "../../../core/skills/skill.js";
import { noteNameOf } from "../../../core/vault/paths.js";
import { clipped, clippingNotice, tagged } from "../../../kernel/model/material.js";
import { defineTool, type Tool, type ToolRegistry } from "../../../kernel/tools.js";
import type { ShownNote } from "../read-note.js";
import { SKILL_RUN, type SkillCall, type SkillToolContext } from "./audience.js";
import { withSectionLeftEmpty } from "./left-empty.js";

const MAX = { notes: 3, topics: 12 };
export const MAX_NOTE_CHARACTERS = 20_000;

/** A skill gets any other tool only by naming it in its metadata. */
const FOR_EVERY_SKILL = ["recall", "read_note", "propose_note"];
/** With no model, what these tools return goes into the prompt that the user pastes. Other features register some. */
export const OVERVIEWS = ["recent_notes", "feed_items", "list_topics"];

/** The registered tools that a skill may call, in the order in which the model is shown them. */
export function toolsFor(skill: Skill, registry: Pick<ToolRegistry, "list">): Tool<SkillCall>[] {
  const allowed = [...FOR_EVERY_SKILL, ...toolsOf(skill)];
  const tools = registry.list(SKILL_RUN).filter(({ name }) => allowed.includes(name));
  const first = [...FOR_EVERY_SKILL, ...OVERVIEWS].flatMap((wanted) => tools.filter(({ name }) => name === wanted));
  return [...new Set([...first, ...tools])];
}

export const showPassage = ({ path, date, text }: RecallResult) =>
  tagged("passage", clipped(text, 2000), { path, date });
export const showNote = ({ path, text }: ShownNote) =>
  tagged("note", clipped(text, MAX_NOTE_CHARACTERS), { name: noteNameOf(path), path });
export const noteClippingNotice = ({ path, text }: ShownNote) => clippingNotice(path, text, MAX_NOTE_CHARACTERS);

const evidence = z.array(z.object({ path: z.string(), quote: z.string() }));

/** A model may cite a note by its name. This finds each path, and throws for a note that the run may not read. */
async function resolveEvidence(cited: z.infer<typeof evidence>, context: SkillToolContext) {
  const found = [];
  for (const { path, quote } of cited) found.push({ path: (await context.readNote(path)).path, quote });
  return found;
}

async function propose({ run, context, proposed }: SkillCall, proposal: Proposal, max: number): Promise<string> {
  const isReplaced = (each: Proposal) => "path" in each && "path" in proposal && each.path === proposal.path;
  const others = proposed.proposals.filter((each) => !isReplaced(each));
  if (others.filter(({ kind }) => kind === proposal.kind).length === max) {
    throw new Error(`A run can propose at most ${max} of these.`);
  }
  const [fault] = await context.dryRun([proposal]);
  if (fault) throw new Error(`Refused: ${fault}`);
  proposed.proposals = [...others, proposal];
  return run.needsApproval
    ? "It passed. When you finish, the user is asked to approve it, so do not say that it is saved."
    : "It passed, and will be saved when you finish.";
}

export const SKILL_TOOLS = [
  defineTool({
    audience: SKILL_RUN,
    name: "recall",
    description:
      "Searches the user's notes, memories and past conversations. Give a question or a topic. Returns passages with their paths.",
    input: z.object({ query: z.string().min(1) }),
    run: async ({ context }, { query }) =>
      (await context.recall(query)).map(showPassage).join("\n") || "The notes hold nothing on this.",
  }),
  defineTool({
    audience: SKILL_RUN,
    name: "read_note",
    description: "Reads one note, by the path that recall gave or by its name.",
    input: z.object({ path: z.string().min(1) }),
    run: async ({ context }, { path }) => {
      const note = await context.readNote(path);
      context.notify(noteClippingNotice(note));
      return showNote(note);
    },
  }),
  defineTool({
    audience: SKILL_RUN,
    name: "propose_note",
    description:
      "Proposes a new Markdown note, which is saved once you finish. Evidence is one to eight quotes that it rests on, each copied exactly from the note at that path. Says whether the note passed the checks.",
    input: z.object({ title: z.string(), text: z.string().max(MAX_NOTE_CHARACTERS), evidence }),
    run: async (call, { title, text, evidence: cited }) => {
      const { skill } = call.run;
      const output = { skill: skill.name, title, text: withSectionLeftEmpty(text, skill) };
      const found = await resolveEvidence(cited, call.context);
      return propose(call, { kind: "output", by: "model", reason: "", ...output, evidence: found }, MAX.notes);
    },
  }),
  defineTool({
    audience: SKILL_RUN,
    name: "list_topics",
    description:
      "Lists the user's topics, each with its current understanding, its newest notes, and the notes that are new since that summary.",
    input: z.object({}),
    run: async ({ context }) =>
      (await context.topics())
        .map(({ name, path, sentences, notes, newNotes = [] }) =>
          tagged("topic", sentences.join("\n"), {
            name,
            path,
            notes: notes.slice(0, 8).map(noteNameOf).join("; "),
            new: newNotes.slice(0, 20).map(noteNameOf).join("; "),
          }),
        )
        .join("\n") || "There are no topics yet.",
  }),
  defineTool({
    audience: SKILL_RUN,
    name: "update_topic",
    description: `Replaces a topic's "Current understanding", starting the topic if it is new. Give at most ${MAX_SUMMARY.sentences} plain sentences of at most ${MAX_SUMMARY.characters} characters, with no links. Each needs evidence: quotes copied exactly from notes other than the topic's own, and it must keep close to their words and their language. Says whether it passed the checks.`,
    input: z.object({ topic: z.string().min(1), sentences: z.array(z.object({ text: z.string(), evidence })).min(1) }),
    run: async (call, { topic, sentences: given }) => {
      const { path, sentences: base, notes } = await call.context.topic(topic);
      const sentences = [];
      for (const { text, evidence: cited } of given) {
        sentences.push({ text, evidence: await resolveEvidence(cited, call.context) });
      }
      const read = notes.filter((note) => call.context.notesRead.has(note));
      const change = { skill: call.run.skill.name, path, base, sentences, read };
      return propose(call, { kind: "understanding", by: "model", reason: "", evidence: [], ...change }, MAX.topics);
    },
  }),
  defineTool({
    audience: SKILL_RUN,
    name: "capture",
    description:
      "Keeps the request or the webhook's payload, word for word, as a thought. Give the topic to file it under, if one clearly fits, and the paths of up to five notes to link it with, both ways.",
    input: z.object({ topic: z.string().optional(), related: z.array(z.string()).max(5).optional() }),
    run: async ({ run, context, proposed }, { topic, related = [] }) => {
      if (!run.hasThought) throw new Error("No words came with this run, so there is nothing to keep.");
      const mentions = [];
      for (const path of related) mentions.push((await context.readNote(path)).path);
      proposed.capture = { topic: topic?.trim() ? (await context.topic(topic)).name : undefined, mentions };
      return "It will be saved when you finish.";
    },
  }),
];
