import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { sentences } from "../../../daemon/core/i18n.js";
import { writeMessages } from "../../../daemon/kernel/writes/messages.js";
import { fromSavedJson, toSavedJson } from "../../../daemon/portable/saved-json.js";
import { devicesSharing } from "../../support/devices.js";

test("a saved message comes back whole, and an earlier release finds its English text in the same field", () => {
  const reason = sentences(writeMessages.queued({ reason: writeMessages.keptChanging() }));
  const json = toSavedJson([{ path: "a.md", reason, nested: { problem: reason, plain: "as it is" } }]);

  expect(JSON.parse(json)).toMatchObject([{ reason: reason.en, nested: { problem: reason.en } }]);
  expect(fromSavedJson(json)).toMatchObject([{ reason, nested: { problem: reason, plain: "as it is" } }]);
});

test("an earlier release can read the records that keep notes and consent from the remote", async () => {
  const { laptop, remote } = await devicesSharing({ ".gitignore": "Secret/\n" });
  laptop.write("diary.md", "A long line of words that nobody else may read.\n");
  await laptop.commitEdits();
  laptop.write("Secret/other.md", "");
  laptop.rename("diary.md", "Secret/diary.md");
  remote.remove("objects");
  await laptop.sync();
  const saved = (name) => JSON.parse(readFileSync(join(laptop.engine.repository.current.stateFolder, name), "utf8"));

  expect(saved("left-out.json").find(({ movedTo }) => movedTo)).toMatchObject({ reason: expect.any(String) });
  expect(saved("sync.json")).toMatchObject({ target: expect.any(String), trouble: { reason: expect.any(String) } });
});
