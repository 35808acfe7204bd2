import { expect, test } from "vitest";
import { afterEveryCrash, counter } from "./scenarios.js";

const open = ({ state }) => state.open("test/counter", counter);
const increase = (ports) => open(ports).update((data) => data.count++);

/** `isShared` is false for an adapter that only one process can have at a time. */
export function stateContract(storageWith, { isShared = true } = {}) {
  test("a record outlives the process", async () => {
    const { ports, reopen } = await storageWith();
    increase(ports);

    expect(open(await reopen()).read()).toEqual({ count: 1 });
  });

  test.runIf(isShared)("a record starts from its defaults, and includes what another process has saved", async () => {
    const { ports, reopen } = await storageWith();
    const record = open(ports);
    expect(record.read()).toEqual({ count: 0 });

    increase(await reopen());
    record.update((data) => data.count++);

    expect(open(await reopen()).read()).toEqual({ count: 2 });
  });

  test("an update that throws changes nothing", async () => {
    const record = open((await storageWith()).ports);
    const fail = (data) => {
      data.count = 7;
      throw new Error("No.");
    };

    expect(() => record.update(fail)).toThrow("No.");
    expect(record.read()).toEqual({ count: 0 });
  });

  test("a damaged record reads as its defaults, and can be updated", async () => {
    const { ports, damage } = await storageWith();
    increase(ports);
    await damage("state", "test/counter");

    expect(open(ports).read()).toEqual({ count: 0 });
    increase(ports);
    expect(open(ports).read()).toEqual({ count: 1 });
  });

  test("after a crash at any step, a record is the old one or the new one", () =>
    afterEveryCrash(storageWith, "state", {
      prepare: increase,
      check: (ports) => expect([1, 2]).toContain(open(ports).read().count),
    }));
}
