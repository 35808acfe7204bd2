import { expect, test } from "vitest";
import { OPERATIONS } from "../../daemon/features/api.js";

test("the operations that wait on a model, the network or a large input are marked as slow", () => {
  expect(
    Object.keys(OPERATIONS)
      .filter((name) => OPERATIONS[name].isSlow)
      .sort(),
  ).toEqual([
    "agent/tool",
    "ask",
    "curate",
    "feed/run",
    "guardian/install",
    "import",
    "learn",
    "recall",
    "resurface",
    "skill/add",
    "skill/compare",
    "skill/feedback",
    "skill/learn",
    "skill/run",
    "skill/update",
    "sync",
    "sync/fetch",
    "sync/remote",
    "tidy",
    "tidy/apply",
    "tidy/dismiss",
    "tool/approve",
  ]);
});
