import { expect } from "vitest";

/**
 * Uses a store, and gives what it saw. It refers to nothing outside itself, so that it can also run in a browser. Each
 * call of `openStore` stands for a new start.
 */
export async function useIndexStore(openStore) {
  const bytes = Uint8Array.from({ length: 5_000_000 }, (_, at) => (at * 31 + (at >> 9)) % 251);
  await openStore().write("0001-a", bytes);
  await openStore().write("0001-a0", bytes.subarray(4, 12));

  const store = openStore();
  const listed = (await store.list()).sort();
  const file = await store.open("0001-a");
  const isRead = async ([start, length]) => {
    const read = await file.read(start, length);
    return read.byteOffset % 8 === 0 && read.length === length && read.every((byte, at) => byte === bytes[start + at]);
  };
  const ranges = [
    [0, 16],
    [16_380, 8],
    [16_384, 16_384],
    [100, 70_000],
    [4_999_996, 4],
    [0, bytes.length],
  ];
  const reads = [...(await Promise.all(ranges.map(isRead))), await isRead(ranges[1])];
  file.close();

  await store.remove("0001-a");
  const later = openStore();
  const readFrom = async (name) => [...(await (await later.open(name)).read(0, 4))];
  return {
    listed,
    reads,
    left: await later.list(),
    removed: await readFrom("0001-a").catch(() => "error"),
    kept: await readFrom("0001-a0"),
  };
}

export function expectIndexStore(seen) {
  expect(seen).toEqual({
    listed: ["0001-a", "0001-a0"],
    reads: Array(7).fill(true),
    left: ["0001-a0"],
    removed: "error",
    kept: [124, 155, 186, 217],
  });
}
