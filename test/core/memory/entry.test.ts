import fc from "fast-check";
import { expect, test } from "vitest";
import { writeEntry } from "../../../daemon/core/memory/entry.js";
import { entriesOf, withItems, withoutEntries } from "../../../daemon/core/memory/memory-note.js";

const awkward = [
  "- item",
  "# heading",
  "---",
  "```",
  "^m-fake",
  "(2020-01-01, told directly)",
  "## Linked from",
  "",
  "记住",
  "  x",
  "<!--",
];
const texts = fc
  .array(fc.tuple(fc.constantFrom(...awkward), fc.constantFrom(" ", "\n")), { minLength: 1, maxLength: 6 })
  .map((parts) => parts.flat().join("").replace(/ +$/gm, "").trim())
  .filter(Boolean);

test("any text is one entry, reads back as it was told, and leaves no trace when removed", () => {
  fc.assert(
    fc.property(texts, fc.constantFrom("\n", "\r\n"), (text, end) => {
      const note = "# Memory\n\n- by hand\n\nA closing remark.\n".replaceAll("\n", end);
      const added = withItems(note, writeEntry({ text, date: "2031-05-04", id: "m-1" }));
      const entries = entriesOf(added);

      expect(entries).toMatchObject([{ text: "by hand" }, { text, date: "2031-05-04", id: "m-1" }]);
      expect(withoutEntries(added, [entries[1]])).toBe(note);
    }),
  );
});
