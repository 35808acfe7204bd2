import { wordsAndGapsOf } from "../../daemon/core/text/script.js";
import { t } from "../words/index.js";
import { linkButton } from "./controls.js";

const FIRST_LINES = 200;

/** Draws a unified diff of one file or several. */
export function renderDiff(parent: HTMLElement, diff: string, files: "named" | "unnamed"): void {
  const el = parent.createDiv("notewell-diff");
  const lines = diff.split("\n");
  // A removed line may itself start with dashes, so a file's header is known by all three of its lines.
  const startsFile = (at: number) =>
    [/^--- /, /^\+\+\+ /, /^(?:@@|\\ )/].every((mark, line) => mark.test(lines[at + line] ?? ""));
  const drawFrom = (start: number, max: number) => {
    let at = start;
    for (; at < lines.length && at < start + max; at++) {
      const line = lines[at]!;
      if (startsFile(at)) {
        const path = (lines[at + 1] === "+++ /dev/null" ? line : lines[at + 1]!).slice(4);
        if (files === "named") el.createDiv({ text: path, cls: "notewell-diff-file" });
        at += lines[at + 2]!.startsWith("@@") ? 2 : 1;
      } else if (line.startsWith("\\ ")) el.createDiv({ text: t.commitText(line.slice(2)), cls: "notewell-diff-gap" });
      // A finding's preview has a note's name where a hunk has its line numbers.
      else if (/^@@ (?!-\d|@@)./.test(line)) el.createDiv({ text: line.slice(3), cls: "notewell-diff-file" });
      else if (line.startsWith("@@")) el.createDiv({ text: "⋯", cls: "notewell-diff-gap" });
      else if (/^[-+ ]/.test(line)) {
        const tag = line.startsWith("+") ? "ins" : line.startsWith("-") ? "del" : "div";
        drawLine(el.createEl(tag, "notewell-diff-line"), line.slice(1), counterpartOf(lines, at));
      }
    }
    if (at >= lines.length) return;
    const more = linkButton(el, t.common.showMore, () => {
      more.remove();
      drawFrom(at, Infinity);
    });
  };
  drawFrom(0, FIRST_LINES);
}

/** If exactly one line was replaced by one other, returns the other line of the pair. */
function counterpartOf(lines: string[], at: number): string | undefined {
  const removed = lines[at]!.startsWith("+") ? at - 1 : at;
  const [above, old, next, below] = [-1, 0, 1, 2].map((offset) => lines[removed + offset]?.[0]);
  const isPair = above !== "-" && old === "-" && next === "+" && below !== "+";
  return isPair ? lines[removed === at ? at + 1 : removed]!.slice(1) : undefined;
}

/** A line of prose is a whole paragraph, so the part that differs is marked within it. */
function drawLine(el: HTMLElement, line: string, counterpart: string | undefined): void {
  if (counterpart === undefined) return el.setText(line);
  const [own, other] = [wordsAndGapsOf(line), wordsAndGapsOf(counterpart)];
  const max = Math.min(own.length, other.length);
  let [head, tail] = [0, 0];
  while (head < max && own[head] === other[head]) head++;
  while (head + tail < max && own.at(-1 - tail) === other.at(-1 - tail)) tail++;
  el.appendText(own.slice(0, head).join(""));
  el.createSpan({ text: own.slice(head, own.length - tail).join(""), cls: "notewell-diff-words" });
  el.appendText(own.slice(own.length - tail).join(""));
}
