import * as z from "zod";
import { linkable } from "../../core/changes/exposure.js";
import { linkTo } from "../../core/links/write-link.js";
import { updateNewSince } from "../../core/memory/new-since.js";
import { defineChange } from "../../kernel/writes/change-type.js";
import { topicMessages } from "./messages.js";
import { planFollow } from "./plan-follow.js";
import { planMove } from "./plan-move.js";
import { planMerge, planRename } from "./plan-rename.js";
import type { LinkIndex } from "./relocate.js";

export const FOLLOW_ACTION = "topic-follow";

const command = z.discriminatedUnion("command", [
  z.object({ command: z.literal("rename"), from: z.string(), to: z.string() }),
  z.object({ command: z.literal("merge"), from: z.string(), into: z.string() }),
  z.object({ command: z.literal("move"), path: z.string(), topic: z.string() }),
]);

export function topicChanges(index: LinkIndex) {
  const asked = defineChange({
    action: "topic",
    input: z.object({ asked: command }),
    plan: (context, { asked: request }) => {
      if (request.command === "rename") return planRename(context, index, request.from, request.to);
      if (request.command === "merge") return planMerge(context, index, request.from, request.into);
      return planMove(context, index, request.path, request.topic);
    },
    describe: ({ asked: request }) => {
      if (request.command === "rename") return topicMessages.renaming(request);
      return request.command === "merge" ? topicMessages.merging(request) : topicMessages.moving(request);
    },
  });

  const follow = defineChange({
    action: FOLLOW_ACTION,
    input: z.object({ paths: z.array(z.string()) }),
    plan: (context, { paths }) => planFollow(context, index, paths),
    describe: () => topicMessages.following(),
    dropWhenRejected: true,
  });

  const listNew = defineChange({
    action: "topic-list-new",
    input: z.object({ topics: z.array(z.object({ index: z.string(), notes: z.array(z.string()) })) }),
    plan: async (context, { topics }) => {
      const resolver = await context.resolver();
      for (const topic of topics) {
        const added = (await linkable(context, topic.notes)).map((path) => linkTo(path, resolver));
        await updateNewSince(context, topic.index, { added });
      }
      return { summary: "List what is new in topics", message: topicMessages.listed({ count: topics.length }) };
    },
    describe: () => topicMessages.listing(),
    dropWhenRejected: true,
  });

  return { asked, follow, listNew };
}

export type TopicChanges = ReturnType<typeof topicChanges>;
