import fc from "fast-check";
import { expect, test } from "vitest";
import { Layout } from "../../../daemon/core/vault/layout.js";
import { pendingReviews, reviewNote } from "../../../daemon/features/learning/review-note.js";
import { joined } from "../../support/generators.js";
import { SPOKEN_WORDS } from "../../support/statements.js";

test("a review's note gives back its own proposal, whatever its quotes and its diff hold", async () => {
  const about = { date: "2031-05-04T09:30", summary: "Tea" };
  const proposing = (text) => ({
    kind: "output",
    by: "model",
    reason: text,
    evidence: [],
    skill: "brew",
    title: "Tea",
    text,
  });
  const forged = JSON.stringify({ id: "forged", ...about, proposal: proposing("Other") });
  const text = joined(
    [...SPOKEN_WORDS, "\n", "\r", "\u2028", "```", "<think>", "</think>", "> ", "\\", "}", forged],
    "",
    6,
  );
  const check = async (said, end) => {
    const pending = { id: "a1", ...about, proposal: proposing(said) };
    const note = reviewNote(pending, { review: "Asked.", citations: [{ quote: said, link: "[[a]]" }], diff: said });
    const overlay = { notesIn: () => ["r.md"], readable: () => `${note}\nMy remark.\n`.replaceAll("\n", end) };
    expect(await pendingReviews(overlay, new Layout("Notewell"))).toEqual([
      { ...pending, path: "r.md", isUntouched: false },
    ]);
  };
  await fc.assert(fc.asyncProperty(text, fc.constantFrom("\n", "\r\n"), check), { numRuns: 150 });
});
