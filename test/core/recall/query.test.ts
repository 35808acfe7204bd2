import { expect, test } from "vitest";
import { sectionsOf } from "../../../daemon/core/recall/query.js";

test.each(["🙂".repeat(900), `x${"𠀀".repeat(900)}`, `${"word ".repeat(100)}\n\n`.repeat(40)])(
  "a long draft gives one to eight short sections of whole characters (%#)",
  (draft) => {
    const sections = sectionsOf(draft);

    expect(sections.length).toBeOneOf([1, 2, 3, 4, 5, 6, 7, 8]);
    expect(sections.filter((section) => section === "" || !section.isWellFormed())).toEqual([]);
    expect(sections.join("").length).toBeLessThanOrEqual(2800);
  },
);
