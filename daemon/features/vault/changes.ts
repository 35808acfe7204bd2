import * as z from "zod";
import { planCapture } from "../../core/capture/capture.js";
import { inboxRequestFile, removeInboxRequest, withoutInboxRequests } from "../../core/capture/inbox-request.js";
import type { Plan } from "../../core/changes/plan.js";
import { NotewellError } from "../../core/errors.js";
import { changeIdOf, planForget, planRemember } from "../../core/memory/remember.js";
import { planEdit, planMove } from "../../core/memory/revise.js";
import { project } from "../../core/projects/project.js";
import { excerpt } from "../../core/text/script.js";
import { planUndo } from "../../core/undo/undo.js";
import { isSeenPath } from "../../core/vault/layout.js";
import { defineChange, type ChangeContext } from "../../kernel/writes/change-type.js";
import { vaultMessages } from "./messages.js";

const DESCRIBED_LENGTH = 60;
const byId = z.object({ target: z.string() });

export const rememberChange = defineChange({
  action: "remember",
  input: z.object({
    text: z.string(),
    user: z.boolean().optional(),
    topic: z.string().optional(),
    source: z.string().optional(),
    project: project.optional(),
    /** The Inbox request that this change carries out. */
    errand: z.optional(inboxRequestFile),
  }),
  plan: async (context, input) => {
    const plan = await planRemember(context, input, () => context.resolver());
    if (input.errand) await removeInboxRequest(context.overlay, input.errand);
    return plan;
  },
  describe: ({ text }) => vaultMessages.remembering({ text: excerpt(text, DESCRIBED_LENGTH) }),
  // A request from the Inbox need not be queued, because its file stays there until it is carried out.
  keepWhenBlocked: ({ errand }) => !errand,
});

export const forgetChange = defineChange({
  action: "forget",
  input: byId,
  plan: (context, { target }) => planForget(context, target),
  describe: ({ target }) => vaultMessages.forgetting({ id: excerpt(target, DESCRIBED_LENGTH) }),
});

export const editMemoryChange = defineChange({
  action: "edit-memory",
  input: byId.extend({ text: z.string() }),
  plan: (context, { target, text }) => planEdit(context, target, text),
  describe: ({ text }) => vaultMessages.rewording({ text: excerpt(text, DESCRIBED_LENGTH) }),
  keepWhenBlocked: () => true,
});

export const moveMemoryChange = defineChange({
  action: "move-memory",
  input: byId.extend({ project: project.optional() }),
  plan: (context, input) => planMove(context, input.target, input.project),
  describe: ({ target }) => vaultMessages.moving({ id: excerpt(target, DESCRIBED_LENGTH) }),
});

export const captureChange = defineChange({
  action: "capture",
  input: z.object({
    agent: z.string().optional(),
    text: z.string(),
    filing: z.object({
      topic: z.string().exactOptional(),
      mentions: z.array(z.string()),
      newBooks: z.array(z.string()),
    }),
  }),
  plan: async (context, { text, filing, agent }) => ({
    ...(await planCapture(context, await context.resolver(), text, filing, agent)),
    agent,
  }),
  describe: ({ text }) => vaultMessages.capturing({ text: excerpt(text, DESCRIBED_LENGTH) }),
  keepWhenBlocked: () => true,
  // A rule such as `logs/` may happen to cover a topic's folder. The thought matters more than its filing.
  insteadOfIgnored: ({ filing: { topic, mentions, newBooks }, ...rest }) =>
    (topic ?? newBooks[0]) ? { ...rest, filing: { mentions, newBooks: [] } } : undefined,
});

export const undoChange = defineChange({
  action: "undo",
  input: byId,
  plan: (context, { target }) => planUndoOf(context, changeIdOf(target)),
  describe: ({ target }) => vaultMessages.undoing({ id: excerpt(target, DESCRIBED_LENGTH) }),
  mayWriteIgnored: true,
  restoresFromHistory: true,
});

async function planUndoOf(context: ChangeContext, id: string): Promise<Plan> {
  const { history } = context;
  const commit = await history.find(id);
  if (!commit) throw new NotewellError("not-found", vaultMessages.unknownChange({ id: excerpt(id, 40) }));
  const undo = await history.activeUndo(commit.id);
  if (undo) throw new NotewellError("conflict", vaultMessages.alreadyUndone({ id: commit.id, undo: undo.id }));
  const past = await history.readChange(commit);
  // The record of seen feed items is kept, so that the next digest does not repeat them.
  const plan = await planUndo(context, { ...past, edits: past.edits.filter(({ path }) => !isSeenPath(path)) });
  if (commit.action === "remember" || commit.action === "skill") await withoutInboxRequests(context);
  return { ...plan, undoes: commit.id };
}
