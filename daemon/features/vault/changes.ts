import * as z from "zod";
import { planCapture } from "../../core/capture/capture.js";
import { inboxRequestFile, removeInboxRequest, withoutInboxRequests } from "../../core/capture/inbox-request.js";
import { linkable } from "../../core/changes/exposure.js";
import type { Plan } from "../../core/changes/plan.js";
import { NotewellError } from "../../core/errors.js";
import { sentences } from "../../core/i18n.js";
import { changeIdOf, planForget, planRemember } from "../../core/memory/remember.js";
import { planEdit, planMove } from "../../core/memory/revise.js";
import { project } from "../../core/projects/project.js";
import { excerpt } from "../../core/text/script.js";
import { planUndoInTopics } from "../../core/undo/topics.js";
import { isSeenPath } from "../../core/vault/layout.js";
import { isPrivate } from "../../core/vault/private-folders.js";
import { SETTINGS_PATH } from "../../core/vault/settings.js";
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
    /** Set if the reply goes to the user alone, and to no agent, model or chat. */
    isOwner: z.boolean().optional(),
    isForwarded: z.boolean().optional(),
    text: z.string(),
    filing: z.object({
      topic: z.string().exactOptional(),
      mentions: z.array(z.string()),
      newBooks: z.array(z.string()),
      alike: z.array(z.string()).exactOptional(),
    }),
  }),
  plan: async (context, { text, filing, agent, isOwner, isForwarded }) => {
    const given = filing.alike ?? [];
    // The reply to anyone else must not show that a private or ignored note holds these words.
    const alike = isOwner
      ? given
      : (await linkable(context, given)).filter((path) => !isPrivate(context.settings, path));
    const { repeats, ...plan } = await planCapture(
      context,
      await context.resolver(),
      text,
      { ...filing, alike },
      agent,
      isForwarded,
    );
    const [latest] = repeats ? await context.history.log(1, repeats) : [];
    return { ...plan, ...(latest && { doneBy: latest.id }), agent };
  },
  describe: ({ text }) => vaultMessages.capturing({ text: excerpt(text, DESCRIBED_LENGTH) }),
  keepWhenBlocked: () => true,
  // A rule such as `logs/` may happen to cover a topic's folder. The thought matters more than its filing.
  insteadOfIgnored: ({ filing: { topic, newBooks, ...links }, ...rest }) =>
    (topic ?? newBooks[0]) ? { ...rest, filing: { ...links, newBooks: [] } } : undefined,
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
  const { history, layout } = context;
  const commit = await history.find(id);
  if (!commit) throw new NotewellError("not-found", vaultMessages.unknownChange({ id: excerpt(id, 40) }));
  const undo = await history.activeUndo(commit.id);
  if (undo) throw new NotewellError("conflict", vaultMessages.alreadyUndone({ id: commit.id, undo: undo.id }));
  const past = await history.readChange(commit);
  // The record of seen feed items is kept, so that the next digest does not repeat them.
  const edits = past.edits.filter(({ path }) => !isSeenPath(path));
  // A private topic's new name must stay private if anything may have been written under it since.
  const staysPrivate =
    commit.action === "topic" &&
    edits.some(({ path }) => path === SETTINGS_PATH) &&
    (await history.log(1, layout.topics))[0]?.id !== commit.id;
  const undone = edits.filter(({ path }) => !(staysPrivate && path === SETTINGS_PATH));
  const plan = await planUndoInTopics(context, { ...past, edits: undone }, () => context.resolver());
  if (commit.action === "remember" || commit.action === "skill") await withoutInboxRequests(context);
  const message = staysPrivate ? sentences(plan.message, vaultMessages.staysPrivate()) : plan.message;
  return { ...plan, message, undoes: commit.id };
}
