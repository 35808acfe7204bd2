import { exactText, type Edit } from "../changes/overlay.js";
import { Refusal } from "../refusal.js";
import { excerpt } from "../text/script.js";
import type { Memories, Memory } from "./memories.js";
import { entriesOf } from "./memory-note.js";

const keyOf = ({ id, under, item }: Memory) => id ?? under + item;

/** Undoes a change to memories entry by entry, since later changes may have moved those entries to other notes. */
export async function revertEntries(memories: Memories, edits: Edit[]): Promise<void> {
  const side = (which: "before" | "after") =>
    edits.flatMap((edit) =>
      entriesOf(exactText(edit[which] ?? new Uint8Array()) ?? "").map((entry) => ({ ...entry, path: edit.path })),
    );
  const [before, after] = [side("before"), side("after")];
  const among = (entries: Memory[], wanted: Memory) => entries.find((entry) => keyOf(entry) === keyOf(wanted));

  for (const added of after.filter((entry) => !among(before, entry))) {
    const now = among(await memories.all(), added);
    if (now && now.text !== added.text) {
      throw new Refusal(
        "conflict",
        `"${excerpt(now.text, 50)}" was reworded since, and undoing would lose that. To drop it anyway: notewell forget ${keyOf(now)}`,
      );
    }
    if (now) await memories.remove(now);
  }
  // From the last up, so that each finds the entry that used to follow it.
  for (const was of before.filter((entry) => among(after, entry)?.path !== entry.path).reverse()) {
    const followers = before
      .filter(({ path, start }) => path === was.path && start > was.start)
      .map(({ item }) => item);
    const [movedTo, now] = [among(after, was), among(await memories.all(), was)];
    if (!movedTo && !now) await memories.add(was.path, [was.item], was.under, followers);
    else if (now && now.path === movedTo?.path && (await memories.hasRoom(was.path, now))) {
      await memories.add(was.path, [now.item], was.under, followers);
      await memories.remove(now);
    }
  }
}
