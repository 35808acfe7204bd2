import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { readArchived } from "../../../daemon/core/conversations/read-archived.js";
import { writeTurns } from "../../../daemon/core/conversations/write-turns.js";
import { Layout } from "../../../daemon/core/vault/layout.js";
import { ArchiveIndex } from "../../../daemon/features/learning/archive/archive-index.js";
import { turnLedger } from "../../../daemon/features/learning/node/turn-ledger.js";
import { diskFiles } from "../../../daemon/node/disk/disk-files.js";
import { diskState } from "../../../daemon/node/disk/json-file.js";
import { VaultFolder } from "../../../daemon/node/disk/vault-folder.js";
import { joined, lineEnd } from "../../support/generators.js";
import { folderWith } from "../../support/vault.js";

/** As a new process would open it. `refresh` returns the notes that it read. */
function opened({ root, base }) {
  const files = diskFiles(new VaultFolder(root));
  const read = vi.spyOn(files, "read");
  const ledger = turnLedger(() => base);
  const index = new ArchiveIndex(
    files,
    ledger,
    diskState(() => base),
  );
  const refresh = async () => {
    read.mockClear();
    await index.refresh(new Layout("Notewell"));
    return read.mock.calls.flat();
  };
  return { index, refresh };
}

const pathOf = (at) => `Notewell/Conversations/talk ${at}.md`;
const noteWith = (...ids) => writeTurns(ids.map((id) => ({ id, role: "user", text: "Tea.", tools: [] })));

test("a later process reads only the conversations that have changed", async () => {
  const folder = folderWith();
  for (let at = 0; at < 30; at++) folder.write(pathOf(at), noteWith(`t-${at}`));
  await opened(folder).refresh();
  folder.write(pathOf(1), noteWith("t-other"));
  folder.remove(pathOf(2));

  const { index, refresh } = opened(folder);

  expect(await refresh()).toEqual([pathOf(1)]);
  const holders = ["t-0", "t-1", "t-other", "t-2"].map((id) => index.noteHolding(id));
  expect(holders).toEqual([pathOf(0), undefined, pathOf(1), undefined]);
});

test("a running process learns which turns were deleted or rewound, whichever process archived them", async () => {
  const folder = folderWith({ [pathOf(0)]: noteWith("t-a", "t-b") });
  const [{ index, refresh }, other] = [opened(folder), opened(folder).index];
  const removed = () => refresh().then(() => ["t-a", "t-b", "t-c"].filter((id) => index.wasRemoved(id)));
  other.recordArchived(["t-z"]);
  other.recordArchived(["t-a", "t-b", "t-y"]);
  expect(await removed()).toEqual([]);

  other.recordArchived(["t-c"]);
  expect(await removed()).toEqual(["t-c"]);

  folder.write(pathOf(0), noteWith("t-b"));
  expect(await removed()).toEqual(["t-a", "t-c"]);

  other.recordRewound(["t-c"]);
  expect(await removed()).toEqual(["t-a"]);
});

test("the archive's index finds a note's key, turns and `learn: false` as its reader does, whatever was said", async () => {
  const folder = folderWith();
  const path = "Notewell/Conversations/talk.md";
  const off = ["learn: false", "learn: False", 'Learn: "FALSE"', "learn: false # mine", "learn: False\ntitle: a: b"];
  const property = fc.constantFrom(...off, "learn: true", "learn: falsely", "unlearn: false");
  const said = fc.array(joined(["Tea.", "^t-forged", "learn: false", "conversation: other", "---"], "\n"), {
    minLength: 1,
  });
  const check = async (line, texts, end) => {
    const turns = texts.map((text, at) => ({ id: `t-${at}`, role: "user", text, tools: [] }));
    const note = `---\nconversation: abc1\n${line}\n---\n${writeTurns(turns)}`.replaceAll("\n", end);
    folder.write(path, note);
    const { index, refresh } = opened(folder);
    await refresh();
    const isOffRecord = off.includes(line);
    expect(index.noteAt(path)).toMatchObject({ key: "abc1", isOffRecord, turns: turns.map(({ id }) => id) });
    expect(readArchived(path, note).isOffRecord).toBe(isOffRecord);
  };
  await fc.assert(fc.asyncProperty(property, said, lineEnd, check), { numRuns: 60 });
});
