import { expect, test } from "vitest";
import { startingMemory } from "../../../daemon/features/agents/hooks/at-start.js";

test("when memory does not fit, no note is left out altogether", () => {
  const note = (name, wording, date) =>
    Array.from({ length: 40 }, (_, at) => ({
      path: `Notewell/Memory/${name}.md`,
      text: `${wording} ${at}.`,
      id: `m-${name}${at}`,
      under: "",
      date,
    }));
  const memories = [
    ...note("MEMORY", "The tea is on shelf", "2030-01-01"),
    ...note("USER", "Always put the conclusion first in report", "2031-01-01"),
  ];
  const room = { size: 1000, sizeOf: (text) => text.length };

  const text = startingMemory({ memories, repeatsOf: () => 0 }, (memory) => memory.text, room).lines.join("\n");

  expect(text).toContain("shelf");
  expect(text).toContain("report");
  expect(text.length).toBeLessThanOrEqual(1000);
});
