import { linkedFrom, withLinkedFrom } from "../../core/links/linked-from.js";
import { withoutNewSince } from "../../core/memory/new-since.js";
import { understandingIn, withUnderstanding } from "../../core/memory/understanding.js";
import { isFence } from "../../core/merge/insertions.js";
import { readProperties } from "../../core/notes/properties.js";
import { lacksFinalNewline, lineEndOf, linesOf, spliceLines } from "../../core/text/lines.js";

/**
 * Joins the notes of two topics. What the user wrote in the one that goes is added under a heading of its own. Its
 * generated summary is kept only if the other topic has none.
 */
export function joinNotes(into: string, from: string, fromName: string): string {
  const links = [...linkedFrom(into, true), ...linkedFrom(from, true)];
  const summary = understandingIn(from);
  const takesSummary = summary?.isUnedited && !understandingIn(into);
  const kept = takesSummary ? withUnderstanding(into, summary.sentences) : into;
  const written = usersPart(from, fromName);
  if (written === "") return withLinkedFrom(kept, links, true);
  const above = withLinkedFrom(kept, [], true);
  const added = `${lacksFinalNewline(above) ? "\n" : ""}\n## From ${fromName}\n\n${written}\n`;
  return withLinkedFrom(above + added.replaceAll("\n", lineEndOf(into)), links, true);
}

function usersPart(note: string, name: string): string {
  const lines = linesOf(withoutSummary(withoutNewSince(withLinkedFrom(note, [], true))));
  const { lineCount } = readProperties(lines);
  // Properties cannot stand in the middle of a note, and the other note may have the same ones.
  const properties = lineCount > 2 ? ["````yaml", ...lines.slice(1, lineCount - 1), "````", ""] : [];
  const body = lines.slice(lineCount);
  for (const heading of [`# ${name}`, "## Current understanding"]) {
    const at = body.findIndex((line) => line.trim() !== "");
    if (body[at] === heading) body.splice(at, 1);
  }
  const fences = body.filter(isFence);
  // An open code block would swallow the "Linked from" section.
  const closing = fences.length % 2 === 1 ? `\n${/[`~$]+/.exec(fences.at(-1)!)![0]}` : "";
  return [...properties, body.join("\n").replace(/^\s*\n/, "")].join("\n").trimEnd() + closing;
}

/** A summary that the user edited stays as a quotation, so that it is not taken for the merged topic's summary. */
function withoutSummary(note: string): string {
  const summary = understandingIn(note);
  if (!summary) return note;
  if (summary.isUnedited) return withUnderstanding(note, []);
  const quoted = ["[!quote] Earlier summary", ...summary.sentences].map((line) => `> ${line}\n`);
  return spliceLines(note, summary.start, summary.end, quoted.join(""));
}
