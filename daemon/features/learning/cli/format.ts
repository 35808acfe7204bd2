import { type Language, type Rendered, sentences } from "../../../core/i18n.js";
import { formatDateTime } from "../../../core/notes/dates.js";
import type { Verdict } from "../../../core/schemas.js";
import { count, dollars, excerpt } from "../../../core/text/script.js";
import { labels } from "../../../node/cli/labels.js";
import { formatNotices, section, withReasons } from "../../../node/cli/layout.js";
import { colours, inert } from "../../../node/cli/terminal.js";
import type { Connected } from "../../../portable/llm/connect.js";
import type { Output } from "../../api.js";
import { learningCliMessages as messages } from "./messages.js";

export function formatVerdicts(learned: Rendered<Verdict>[]): string[] {
  const of = (...states: Rendered<Verdict>["state"][]) => learned.filter(({ state }) => states.includes(state));
  const withId = ({ change, summary }: Rendered<Verdict>) => `${change}  ${summary}`;
  return [
    ...section(labels.changed(), of("committed").map(withId)),
    ...section(labels.waitingForGit(), of("waiting").map(withId)),
    ...section(labels.waitingForReview(), of("review").map(withId)),
    ...section(
      labels.refused(),
      of("refused").map(({ summary, reason }) => `${summary}: ${reason}`),
    ),
  ];
}

export function formatLearn(reply: Output<"learn">, language: Language): string {
  const { conversations, turns, knownTurns, brokenLines, skipped, learned, learning, notices } = reply;
  const place = conversations.length === 1 ? inert(conversations[0]!) : messages.notes({ count: conversations.length });
  const facts = sentences(
    turns > 0 ? messages.archived({ turns, place }) : messages.noNewTurns(),
    knownTurns > 0 && messages.knownTurns({ count: knownTurns }),
    brokenLines > 0 && messages.brokenLines({ count: brokenLines }),
    learned.length === 0 && messages.nothingLearned(),
  );
  const spending = learning.model
    ? messages.spent({ spent: dollars(learning.spentToday), cap: dollars(learning.dailyCap) })
    : turns > 0 && messages.noModel();
  const closing = [...formatNotices(notices), ...(spending ? [colours.dim(spending[language])] : [])];
  return [
    facts[language],
    ...formatVerdicts(learned),
    ...section(labels.notRead(), withReasons(skipped)),
    ...(closing.length > 0 ? ["", ...closing] : []),
  ].join("\n");
}

export function formatCurate({ learned, notices }: Output<"curate">, language: Language): string {
  const nothing = notices.length > 0 ? messages.nothingChanged() : messages.nothingToCurate();
  const changes = learned.length === 0 ? [nothing[language]] : formatVerdicts(learned).slice(1);
  return [...changes, ...formatNotices(notices)].join("\n");
}

export function formatConnected(
  { baseUrl, cheap, strong, dailyCap, notices }: Rendered<Connected>,
  language: Language,
): string {
  return [
    inert(messages.connected({ baseUrl, cheap, strong, cap: dollars(dailyCap) })[language]),
    messages.whatIsSent()[language],
    ...formatNotices(notices),
    colours.dim(messages.noCallYet()[language]),
  ].join("\n");
}

const MAX_STEPS = 40;
const MAX_NODES = 40;
const RELATIONS = { evidence: "from", supersedes: "supersedes", related: "bears on" };

export function formatJourney({ timeline, nodes, edges }: Output<"journey">, language: Language): string {
  const own = nodes.filter(({ kind }) => kind === "skill" || kind === "memory");
  if (own.length === 0 && timeline.length === 0) return messages.emptyJourney()[language];
  const steps = timeline.slice(-MAX_STEPS).map(({ date, change, summary }, at, shown) => {
    const day = formatDateTime(date).slice(0, 10);
    const isNewDay = at === 0 || !formatDateTime(shown[at - 1]!.date).startsWith(day);
    return `${isNewDay ? `${day} ●` : `${" ".repeat(10)} │`} ${colours.yellow(change)}  ${inert(summary)}`;
  });
  const labels = new Map(nodes.map(({ id, label }) => [id, excerpt(label, 70)]));
  const newest = own.toSorted((a, b) => b.kind.localeCompare(a.kind) || (b.date ?? "").localeCompare(a.date ?? ""));
  const graph = newest.slice(0, MAX_NODES).flatMap(({ id, kind, state, uses }) => {
    const about = [state !== "active" && state, uses !== undefined && count(uses, "use")].filter(Boolean).join(", ");
    const out = edges.filter(({ from }) => from === id);
    return [
      `${kind === "skill" ? colours.cyan("◆") : "•"} ${inert(labels.get(id)!)}${about && colours.dim(` (${about})`)}`,
      ...out.map((edge, at) =>
        colours.dim(`  ${at === out.length - 1 ? "└" : "├"} ${RELATIONS[edge.kind]} ${inert(labels.get(edge.to)!)}`),
      ),
    ];
  });
  const isCut = timeline.length > MAX_STEPS || own.length > MAX_NODES;
  const repeated = own
    .filter(({ repeats }) => repeats)
    .sort((a, b) => b.repeats! - a.repeats!)
    .map(({ id, repeats }) => `${repeats}× ${inert(labels.get(id)!)}`);
  return [
    ...(repeated.length > 0 ? [colours.bold(messages.repeated()[language]), ...repeated, ""] : []),
    colours.bold("Timeline"),
    ...steps,
    "",
    colours.bold("Skills (◆) and memories (•)"),
    ...graph,
    ...(isCut ? ["", colours.dim(messages.onlyNewest()[language])] : []),
  ].join("\n");
}
