import { type Language, render, sentences } from "../../../core/i18n.js";
import { cleanText } from "../../../core/text/lines.js";
import { excerpt } from "../../../core/text/script.js";
import { translate } from "../../../node/cli/language.js";
import { formatChange, formatNotices } from "../../../node/cli/layout.js";
import { colours, inert } from "../../../node/cli/terminal.js";
import type { Output } from "../../api.js";
import { formatVerdicts } from "../../learning/cli/index.js";
import { skillMessages } from "../messages.js";
import { skillCliMessages as words } from "./messages.js";

type Listed = Output<"skill/list">["skills"][number];

export function formatTally({ uses, worked, failed }: Pick<Listed, "uses" | "worked" | "failed">): string {
  if (uses === 0) return translate(words.notUsed());
  const outcomes = [
    ...(worked > 0 ? [words.worked({ worked })] : []),
    ...(failed > 0 ? [words.failed({ failed })] : []),
  ];
  return translate(outcomes.length > 0 ? words.usesWithOutcomes({ uses, outcomes }) : words.uses({ uses }));
}

function formatStatus(skill: Listed): string {
  const { state, author, pinned } = skill;
  return [
    skill.isAdded
      ? words.added()
      : { agent: words.learned, human: words.handWritten, starter: words.starter }[author](),
    pinned && words.pinned(),
    skill.schedule && words.runsAt({ cron: inert(skill.schedule) }),
    state !== "active" && words[state](),
    formatTally(skill),
  ]
    .flatMap((part) => (part ? translate(part) : []))
    .join(" · ");
}

export function formatSkills({ skills }: Output<"skill/list">, language: Language): string {
  const lines = skills.map(
    (skill) =>
      `${colours.bold(inert(skill.name))}  ${colours.dim(formatStatus(skill))}\n  ${inert(excerpt(skill.description, 100))}`,
  );
  return lines.join("\n") || render(sentences(skillMessages.noSkills(), skillMessages.howToLearn()), language);
}

const formatFindings = (findings: Output<"skill/show">["findings"]) =>
  findings.map(
    ({ level, message }) =>
      `  ${level === "error" ? colours.red("error ") : colours.yellow("advice")}  ${inert(message)}`,
  );

export function formatSkill(skill: Output<"skill/show">): string {
  const { path, text, parameters, findings } = skill;
  const takes = parameters.length > 0 ? ` · takes ${parameters.join(", ")}` : "";
  return [
    colours.dim(inert(`${path} · ${formatStatus(skill)}${takes}`)),
    ...formatFindings(findings),
    "",
    inert(cleanText(text).trimEnd()),
  ].join("\n");
}

export function formatLint({ skills }: Output<"skill/lint">, language: Language): string {
  const lines = skills.flatMap(({ name, findings }) => [
    `${colours.bold(inert(name))}${findings.length === 0 ? "  ok" : ""}`,
    ...formatFindings(findings),
  ]);
  return lines.join("\n") || render(skillMessages.noSkills(), language);
}

export function formatFeedback({ message, learned, notices }: Output<"skill/feedback">): string {
  return [inert(message), ...formatVerdicts(learned), ...formatNotices(notices)].join("\n");
}

/** This goes to standard error, so that the text alone can be piped or pasted. */
export function formatSideEffects({ learned, notices }: Output<"skill/run">): string {
  return [...formatVerdicts(learned), ...formatNotices(notices)].map((line) => `${line}\n`).join("");
}

export function formatSchedule({ next, notices, ...reply }: Output<"skill/schedule">, language: Language): string {
  const [day, time = ""] = next?.split("T") ?? [];
  const message = render(sentences(reply.message, day && skillMessages.nextRun({ day, time })), language);
  return [formatChange({ ...reply, message }), ...formatNotices(notices)].join("\n");
}
