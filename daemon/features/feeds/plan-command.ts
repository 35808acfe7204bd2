import * as z from "zod";
import { freePath, topicIndex } from "../../core/capture/capture.js";
import { linkable } from "../../core/changes/exposure.js";
import type { Plan, Planning } from "../../core/changes/plan.js";
import { NotewellError } from "../../core/errors.js";
import { english, LANGUAGES, sentences } from "../../core/i18n.js";
import { linkBack } from "../../core/links/link-back.js";
import type { LinkResolver } from "../../core/links/resolver.js";
import { canBeLinked, linkTo } from "../../core/links/write-link.js";
import { localDate } from "../../core/notes/dates.js";
import { writeProperties } from "../../core/notes/properties.js";
import { withProperties } from "../../core/notes/with-properties.js";
import { asDestination, asPropertyText } from "../../core/safety/literal.js";
import { count, excerpt } from "../../core/text/script.js";
import { noteNameOf, safeFileName } from "../../core/vault/paths.js";
import type { ChangeContext } from "../../kernel/writes/change-type.js";
import { lacksPage, withPage } from "./articles/page-missing.js";
import { FEED_WORDS, STARTING_RULES } from "./digest-words.js";
import { digest, itemCount, withDigest } from "./digest/digest.js";
import { recordSeen, seenItems } from "./digest/seen-items.js";
import type { Byline } from "./item.js";
import { articleMessages, digestMessages, feedMessages } from "./messages.js";
import {
  distinctFeeds,
  readSubscriptions,
  withoutSubscription,
  withSubscriptionMended,
  withSubscriptions,
} from "./subscriptions/subscriptions.js";

const subscription = z.object({
  name: z.string(),
  address: z.string(),
  isPage: z.boolean(),
  group: z.string().optional(),
});
/** Agents load a file with one of these names as their instructions. */
const READ_BY_AGENTS = /^(?:claude|agents?|gemini|qwen|skill|soul|hermes)(?:\.\w+)?$/i;
const language = z.enum(LANGUAGES);
/** The Markdown has already been made inert. */
const page = { markdown: z.string(), author: z.string().optional(), published: z.string().optional() };

export const feedCommand = z.discriminatedUnion("command", [
  z.object({ command: z.literal("subscribe"), feeds: z.array(subscription), language }),
  z.object({ command: z.enum(["unsubscribe", "mend"]), feed: subscription }),
  z.object({ command: z.literal("digest"), digest, sightings: seenItems, language }),
  z.object({
    command: z.literal("keep"),
    title: z.string(),
    address: z.string(),
    ...page,
    feed: z.string().optional(),
    /** The skill that found it, if the user did not choose it. */
    foundBy: z.string().optional(),
    topic: z.string().optional(),
    related: z.array(z.string()),
    /** The captured thoughts that contain its address. */
    comments: z.array(z.string()).default([]),
  }),
  z.object({ command: z.literal("complete"), path: z.string(), ...page }),
]);
type FeedCommand = z.infer<typeof feedCommand>;
type CommandOf<Name> = Extract<FeedCommand, { command: Name }>;

export async function planFeedCommand(planning: ChangeContext, request: FeedCommand): Promise<Plan> {
  const { overlay, layout, device } = planning;
  switch (request.command) {
    case "subscribe":
      return subscribe(planning, request);
    case "unsubscribe": {
      const { name, address } = request.feed;
      const note = await overlay.text(layout.subscriptions);
      if (note !== undefined) await overlay.write(layout.subscriptions, withoutSubscription(note, address));
      return { summary: `Unsubscribe from ${excerpt(name, 50)}`, message: feedMessages.unsubscribed({ name }) };
    }
    case "mend": {
      const { name, address } = request.feed;
      await overlay.write(
        layout.subscriptions,
        withSubscriptionMended((await overlay.text(layout.subscriptions)) ?? "", request.feed),
      );
      return {
        summary: `Mend the subscription to ${excerpt(name, 50)}`,
        message: feedMessages.corrected({ address }),
      };
    }
    case "digest":
      await recordSeen(overlay, device, request.sightings, planning.date);
      return addToDigest(planning, request, await planning.resolver());
    case "keep":
      return keep(planning, request, await planning.resolver());
    case "complete":
      return complete(planning, request);
  }
}

async function subscribe({ overlay, layout }: Planning, { feeds, language }: CommandOf<"subscribe">): Promise<Plan> {
  const words = FEED_WORDS[language];
  const old = await overlay.text(layout.subscriptions);
  const fresh = distinctFeeds(feeds, readSubscriptions(old ?? "").listed);
  if (fresh.length > 0) {
    await overlay.write(layout.subscriptions, withSubscriptions(old ?? words.subscriptions, fresh));
  }
  const companions = { [layout.interests]: words.interests, [layout.rules]: words.rules + STARTING_RULES };
  // These are created only with a new list, so that one which the user deleted does not come back.
  for (const [path, text] of old === undefined && fresh.length > 0 ? Object.entries(companions) : []) {
    if (!(await overlay.bytes(path))) await overlay.write(path, text);
  }
  const what = fresh.length === 1 ? excerpt(fresh[0]!.name, 50) : feedMessages.feedCount({ count: fresh.length });
  const message = fresh.length === 0 ? feedMessages.alreadySubscribed() : feedMessages.subscribed({ what });
  return { summary: `Subscribe to ${english(what)}`, message };
}

async function addToDigest(planning: Planning, request: CommandOf<"digest">, resolver: LinkResolver) {
  const { overlay, layout, date } = planning;
  const pairs = request.digest.forgotten;
  const named = await linkable(planning, pairs.flatMap(({ path, because }) => [path, because]).filter(canBeLinked));
  const forgotten = pairs.filter(({ path, because }) => named.includes(path) && named.includes(because));
  const path = layout.digestOf(localDate(date));
  const old = await overlay.text(path);
  const words = FEED_WORDS[request.language];
  const text = withDigest(old, { ...request.digest, forgotten }, { now: date, words, resolver });
  if (text === old) return { summary: "Record what the feeds hold", message: digestMessages.nothingNew() };
  await overlay.write(path, text);
  const { entries } = request.digest;
  const worth = entries.filter(({ verdict }) => verdict === "worth").length;
  return {
    summary: `Digest: ${worth} of ${count(itemCount(entries), "new item")} worth reading`,
    message: digestMessages.written({ worth, count: itemCount(entries), path }),
  };
}

const bylineOf = ({ author, published }: Byline) => ({ author: author && asPropertyText(author), published });

async function complete({ overlay }: Planning, request: CommandOf<"complete">): Promise<Plan> {
  const note = (await overlay.text(request.path)) ?? "";
  if (!lacksPage(note)) throw new NotewellError("conflict", articleMessages.changed({ path: request.path }));
  await overlay.write(request.path, withProperties(withPage(note, request.markdown), bylineOf(request)));
  return {
    summary: `Keep: ${excerpt(noteNameOf(request.path), 60)}`,
    message: articleMessages.completed({ path: request.path }),
  };
}

async function keep(planning: Planning, request: CommandOf<"keep">, resolver: LinkResolver): Promise<Plan> {
  const { overlay, layout, date } = planning;
  const topic = request.topic === undefined ? undefined : await topicIndex(planning, resolver, request.topic);
  const related = await linkable(
    planning,
    request.related.filter((path) => canBeLinked(path) && path !== topic),
  );
  // A comment gets no "Linked from" section, so that it stays as typed and can be undone completely.
  const comments = request.comments.filter(canBeLinked).map((each) => linkTo(each, resolver));
  const folder = layout.articlesOf(topic && layout.topicOf(topic));
  const wanted = safeFileName(excerpt(request.title, 50)) || "Article";
  const isTaken = READ_BY_AGENTS.test(wanted) || (topic && noteNameOf(topic).toLowerCase() === wanted.toLowerCase());
  const name = isTaken ? `${wanted} (article)` : wanted;
  const path = await freePath(planning, resolver, folder, name);
  const properties = {
    title: asPropertyText(request.title),
    ...bylineOf(request),
    date: localDate(date),
    source: asDestination(request.address),
    feed: request.feed ? asPropertyText(request.feed) : undefined,
    "found-by": request.foundBy,
    topic: topic && linkTo(topic, resolver),
    related: related.length > 0 ? related.map((each) => linkTo(each, resolver)) : undefined,
    comments: comments.length > 0 ? comments : undefined,
    notewell: "untrusted",
  };
  await overlay.write(path, `${writeProperties(properties)}${request.markdown}\n`);
  for (const target of topic ? [topic, ...related] : related) await linkBack(planning, target, linkTo(path, resolver));
  const linked = related.length > 0 && articleMessages.linked({ notes: related.map(noteNameOf) });
  return { summary: `Keep: ${excerpt(request.title, 60)}`, message: sentences(articleMessages.kept({ path }), linked) };
}
