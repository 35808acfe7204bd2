import widthOf from "fast-string-width";
import { wrapAnsi } from "fast-wrap-ansi";
import { excerpt } from "../../../core/text/script.js";
import { wordForShell } from "../../../core/text/shell.js";
import { localDate } from "../../../core/notes/dates.js";
import { translate } from "../../../node/cli/language.js";
import { formatNotices } from "../../../node/cli/layout.js";
import { colours, inert } from "../../../node/cli/terminal.js";
import type { Output } from "../../api.js";
import { skillCliMessages as words } from "./messages.js";

type Comparison = Output<"skill/compare">["comparisons"][number];
type Answer = Comparison["answers"][number];

/** In a narrower terminal, two columns are too thin to read, so the answers are stacked. */
const MIN_COLUMNS = 100;
const GUTTER = " │ ";

export function formatComparison({ name, from, to, comparisons, notices }: Output<"skill/compare">, columns: number) {
  const blocks = comparisons.map((comparison, at) => {
    const { request, answers } = comparison;
    const title = translate(words.request({ number: at + 1, count: comparisons.length }));
    return [
      `${colours.bold(title)}  ${colours.dim(inert(originOf(comparison)))}`.trimEnd(),
      colours.cyan(inert(excerpt(request, 600) || translate(words.noRequest()))),
      "",
      columns >= MIN_COLUMNS ? sideBySide(answers, columns) : stacked(answers),
    ].join("\n");
  });
  const version = Math.min(from, to);
  const command = inert(`notewell skill revert ${wordForShell(name)} ${version}`);
  const closing = blocks.length > 0 ? [colours.dim(translate(words.judge({ version, command })))] : [];
  return [...blocks, [...formatNotices(notices), ...closing].join("\n")].join("\n\n");
}

function originOf({ source, date, path }: Comparison): string {
  const origin = source !== "given" && translate(source === "run" ? words.fromRun() : words.fromConversation());
  return [origin, source === "run" && date && localDate(new Date(date)), path].filter(Boolean).join(" · ");
}

const titleOf = ({ version }: Answer) => colours.bold(translate(words.version({ version })));

function textOf({ text, proposed }: Answer): string {
  const notes = proposed.map((note) => `${translate(words.wouldSave({ title: note.title }))}\n${note.text.trim()}`);
  return inert([text.trim(), ...notes].filter(Boolean).join("\n\n").replaceAll("\r\n", "\n"));
}

const stacked = (answers: Answer[]) => answers.map((answer) => `── ${titleOf(answer)}\n${textOf(answer)}`).join("\n\n");

function sideBySide(answers: Answer[], columns: number): string {
  const width = Math.floor((columns - GUTTER.length) / 2);
  const [left = [], right = []] = answers.map((answer) => {
    // A tab's width depends on where it stands, so it would break the columns.
    const wrapped = wrapAnsi(textOf(answer).replaceAll("\t", "    "), width, { hard: true, trim: false });
    return [titleOf(answer), colours.dim("─".repeat(width)), ...wrapped.split("\n")];
  });
  return Array.from({ length: Math.max(left.length, right.length) }, (_, row) => {
    const [one = "", other = ""] = [left[row], right[row]];
    return (one + " ".repeat(Math.max(0, width - widthOf(one))) + colours.dim(GUTTER) + other).trimEnd();
  }).join("\n");
}
