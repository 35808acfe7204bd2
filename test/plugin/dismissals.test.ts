import { expect, test } from "vitest";
import { Dismissals } from "../../obsidian-plugin/recall/dismissals.js";

const CLAIM = "Steam keeps the crust soft for the first ten minutes, so that the loaf can spring.";
const EXAMPLE = "A lid on an iron pot traps the dough's own steam, and needs no tray of water.";
const passage = (...paragraphs) => ({ path: "Oven.md", text: paragraphs.join("\n\n") });

test("a dismissed passage stays dismissed, whether it comes alone or with its neighbour", () => {
  const dismissals = new Dismissals(new Map(), {});
  dismissals.add("Alone.md", passage("Source: a baker", CLAIM));
  dismissals.add("Joined.md", passage(CLAIM, EXAMPLE));

  expect(dismissals.has("Alone.md", passage("Source: a baker", CLAIM, EXAMPLE))).toBe(true);
  expect(dismissals.has("Joined.md", passage(EXAMPLE))).toBe(true);
  expect(dismissals.has("Alone.md", passage("Source: a baker", EXAMPLE))).toBe(false);
});
