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

/** The engine's messages that send the user to the settings, by their English and Chinese words, and the part meant. */
const IN_SETTINGS: [advice: RegExp, way: Way][] = [
  [/(a mirror|off and on|add the rest) in Notewell's settings|设置中(填写镜像|关闭语义搜索|加入其余)/, "meaning"],
  [/Confirm them in Notewell's settings|设置中确认私密/, "privacy"],
  [/(token|its address|change that) in Notewell's settings|设置中(填写有效的令牌|填写仓库|更改)/, "sync"],
  [/sync needs the history|同步需要保留/, "sync"],
  [/(Choose one|again|Raise it|the cap) in Notewell's settings|设置中(选择一个|重新|提高上限)/, "model"],
];

/** For a message that stands beside the very control that it sends the user to. */
export const onTheSpot = (message: string) => message.replace(/ in Notewell's settings|[在到] Notewell 的设置中/g, "");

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
  if (command === undefined) return IN_SETTINGS.find(([advice]) => advice.test(message))?.[1];
  return (counterpartOf(command) ?? ["", "", "daemon"])[2];
}

export const errorText = (error: unknown) => inPluginWords(render(detailOf(error), language));

export function wayOutOf(error: unknown): Way | undefined {
  if (error instanceof NoEngineError) return error.reason === "not-set-up" ? "setUp" : "status";
  return wayIn(render(detailOf(error), language));
}
