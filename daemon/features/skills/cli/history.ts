import { formatDateTime } from "../../../core/notes/dates.js";
import { BUILT_IN_AGENTS } from "../../../core/skills/uses.js";
import { excerpt } from "../../../core/text/script.js";
import { noteNameOf } from "../../../core/vault/paths.js";
import { translate } from "../../../node/cli/language.js";
import { colours, inert } from "../../../node/cli/terminal.js";
import type { Output } from "../../api.js";
import { formatTally } from "./format.js";
import { skillCliMessages as words } from "./messages.js";

type Version = Output<"skill/history">["versions"][number];

const MAX_CONVERSATIONS = 5;

export const formatHistory = ({ versions }: Output<"skill/history">) =>
  versions.toReversed().map(formatVersion).join("\n\n");

function formatVersion(version: Version): string {
  const { change = "", date, actor, summary, reason, evidence, comments } = version;
  const quote = version.quote && excerpt(version.quote, 300);
  const details = [
    summary,
    reason !== version.quote && reason && words.why({ reason }),
    quote && (evidence ? words.evidence({ quote, link: evidence }) : words.youSaid({ quote })),
    words.record({ tally: formatTally(version) }),
    ...version.usedBy.flatMap(formatUses),
    ...[...new Set(comments)].map((comment) => words.feedback({ comment: excerpt(comment, 300) })),
  ];
  const head = [
    colours.bold(translate(words.version({ version: version.version }))),
    colours.yellow(change),
    colours.dim(formatDateTime(date)),
    colours.cyan(inert(actor)),
  ];
  return [head.join("  "), ...details.flatMap((line) => (line ? `  ${inert(translate(line))}` : []))].join("\n");
}

function agentLabel(agent: string | undefined) {
  if (agent === BUILT_IN_AGENTS.run) return words.runs();
  return agent === BUILT_IN_AGENTS.feedback ? words.ownFeedback() : (agent ?? words.unknownAgent());
}

function formatUses(uses: Version["usedBy"][number]): string[] {
  const { device, isThisDevice, conversations } = uses;
  const about = { agent: agentLabel(uses.agent), tally: formatTally(uses) };
  const links = conversations.slice(0, MAX_CONVERSATIONS).map(({ path, turn, outcome }) => {
    const how = outcome ? `  ${translate(outcome === "worked" ? words.itWorked() : words.itFailed())}` : "";
    return `[[${noteNameOf(path)}#^${turn}]]${how}`;
  });
  const count = conversations.length - links.length;
  if (count > 0) links.push(translate(words.moreConversations({ count })));
  return [
    `  ${translate(isThisDevice ? words.onThisDevice(about) : words.onDevice({ ...about, device }))}`,
    ...links.map((link) => `    ${link}`),
  ];
}
