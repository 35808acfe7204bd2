import { expect, test } from "vitest";
import { DAMAGED_ACTION } from "../../../daemon/kernel/ports/journal.js";
import { afterEveryCrash, edit, entry, textOf } from "./scenarios.js";

export function journalContract(storageWith) {
  test("entries outlive the process, in order of place, until they are removed", async () => {
    const { ports, reopen } = await storageWith();
    for (const each of [entry("g1", 10), entry("g2", 9), entry("g3", 1)]) await ports.journal.save(each);
    await ports.journal.save(entry("g1", 10, { problem: "the disk is full" }));
    for (const id of ["g3", "unknown"]) await ports.journal.remove(id);

    expect(await (await reopen()).journal.unfinished()).toEqual([
      entry("g2", 9),
      entry("g1", 10, { problem: "the disk is full" }),
    ]);
  });

  test("a request from a later release keeps its fields and its rollback record", async () => {
    const { ports, reopen } = await storageWith();
    const request = { action: "not-invented-yet", deep: { words: ["茶"] } };
    await ports.journal.save(entry("g1", 1, { request, writing: [edit("new.md", undefined, "")] }));

    const [found] = await (await reopen()).journal.unfinished();

    expect(found.request).toEqual(request);
    expect(found.writing.map(({ path, before, after }) => [path, before, textOf(after)])).toEqual([
      ["new.md", undefined, ""],
    ]);
  });

  test("a damaged entry is listed, never dropped", async () => {
    const { ports, damage } = await storageWith();
    await ports.journal.save(entry("g1", 1));
    await damage("journal", "g1");

    expect(await ports.journal.unfinished()).toMatchObject([{ id: "g1", request: { action: DAMAGED_ACTION } }]);
  });

  test("after a crash at any step, an entry is the old one or the new one", () =>
    afterEveryCrash(storageWith, "journal", {
      prepare: ({ journal }) => journal.save(entry("g1", 1)),
      check: async ({ journal }) => {
        const entries = await journal.unfinished();
        expect(entries).toMatchObject([entry("g1", 1)]);
        expect([undefined, "Black.\n"]).toContain(textOf(entries[0].writing?.[0].after));
      },
    }));
}
