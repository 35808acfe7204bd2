import { createNanoEvents } from "nanoevents";
import { detailOf } from "../../daemon/core/errors.js";
import { render } from "../../daemon/core/i18n.js";
import { NoEngineError } from "../client/router.js";
import { language, t } from "../words/index.js";

/** A place to which a screen can send the user, to supply what is missing. */
export type Way = keyof typeof t.ways;

/** Any screen may offer a way, and `register.ts` knows where each leads. */
export const ways = createNanoEvents<{ chosen: (way: Way) => void }>();
export const goTo = (way: Way) => ways.emit("chosen", way);
export const wayAction = (way: Way): [label: string, run: () => void] => [t.ways[way], () => goTo(way)];

/** The engine's messages name terminal commands. These are the plugin's buttons and commands for the same things. */
const IN_PLUGIN: [command: string, label: string, way?: Way][] = [
  ["connect model", t.ways.model, "model"],
  ["sync --deletions allow", t.sync.allowDeletions, "sync"],
  ["sync --deletions restore", t.sync.restore, "sync"],
  ["sync --merge-histories", t.sync.mergeHistories, "sync"],
  ["sync --allow-hooks", t.sync.allowHooks, "sync"],
  ["sync --allow-hidden", t.sync.allowHidden, "sync"],
  ["sync --allow-large-download", t.sync.allowDownload, "sync"],
  ["sync --unsent squash", t.sync.dropIgnored, "sync"],
  ["sync --unsent send", t.sync.sendIgnored, "sync"],
  ["sync fetch", t.sync.fetch, "sync"],
  ["sync runner", t.sync.runHere, "sync"],
  ["sync remote", t.ways.sync, "sync"],
  ["sync conflicts", t.ways.sync, "sync"],
  ["sync", t.sync.now, "sync"],
  ["learn --remote-is-private", t.sync.confirmPrivate, "sync"],
  ["learn", t.conversations.readNow, "conversations"],
  ["feed add", t.feeds.add, "feeds"],
  ["feed run", t.feeds.run, "feeds"],
  ["feed list", t.ways.feeds, "feeds"],
  ["status", t.ways.status, "status"],
  ["log", t.ways.changes, "changes"],
  ["undo", t.ways.changes, "changes"],
  ["review reject", t.review.reject, "review"],
  ["review", t.ways.review, "review"],
  ["tidy", t.ways.review, "review"],
  ["tool waiting", t.ways.review, "review"],
  ["forget", t.ways.memories, "memories"],
  ["capture", t.commands.capture],
  ["remember", t.commands.remember],
  ["skill learn", t.commands.learnSkill],
  ["skill list", t.commands.runSkill],
  ["skill restore", t.skill.restore],
  ["skill pin", t.skill.pin],
];

/** A command is in quotes, or else runs to the end of its line or bracket. */
const COMMAND = /[`"“]notewell ([^`"”]+)[`"”]|\bnotewell ([a-z][^)）\n]*)/g;

const counterpartOf = (command: string) => IN_PLUGIN.find(([start]) => `${command} `.startsWith(`${start} `));

/** Rewords one of the engine's messages for someone who has no terminal. Never give it the user's own text. */
export function inPluginWords(message: string): string {
  const reworded = message.replace(COMMAND, (whole, quoted?: string, bare?: string) => {
    const label = counterpartOf(quoted ?? bare!)?.[1];
    return label ? `“${label}”` : whole;
  });
  // Chinese sets a space around a Latin command, but none around quotation marks.
  return language === "zh" && reworded !== message ? reworded.replace(/ “/g, "“").replace(/” /g, "”") : reworded;
}

/** Where the user can do what a message advises. What the plugin cannot do leads to installing the command line. */
export function wayIn(message: string): Way | undefined {
  const [, quoted, bare] = new RegExp(COMMAND.source).exec(message) ?? [];
  const command = quoted ?? bare;
  return command === undefined ? undefined : (counterpartOf(command) ?? ["", "", "daemon"])[2];
}

export const errorText = (error: unknown) => inPluginWords(render(detailOf(error), language));

export function wayOutOf(error: unknown): Way | undefined {
  if (error instanceof NoEngineError) return error.reason === "not-set-up" ? "setUp" : "status";
  return wayIn(render(detailOf(error), language));
}
