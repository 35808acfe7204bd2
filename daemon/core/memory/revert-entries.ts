import type { Edit } from "../changes/overlay.js";
import { NotewellError } from "../errors.js";
import { excerpt } from "../text/script.js";
import type { Memories, Memory } from "./memories.js";
import { entriesInFile } from "./memory-note.js";
import { memoryMessages } from "./messages.js";

const keyOf = ({ id, under, item }: Memory) => id ?? under + item;

/** Undoes a change to memories entry by entry, since later changes may have moved those entries to other notes. */
export async function revertEntries(memories: Memories, edits: Edit[]): Promise<void> {
  const side = (which: "before" | "after") =>
    edits.flatMap((edit) => entriesInFile(edit[which]).map((entry) => ({ ...entry, path: edit.path })));
  const [before, after] = [side("before"), side("after")];
  const among = (entries: Memory[], wanted: Memory) => entries.find((entry) => keyOf(entry) === keyOf(wanted));

  const current = async (wanted: Memory) =>
    among([...(await memories.all()), ...(await memories.superseded())], wanted);

  for (const added of after.filter((entry) => !among(before, entry))) {
    const now = await current(added);
    if (now?.until && !added.until) {
      throw new NotewellError(
        "conflict",
        memoryMessages.supersededSince({ text: excerpt(now.text, 50), id: keyOf(now) }),
      );
    }
    if (now && now.text !== added.text) {
      throw new NotewellError(
        "conflict",
        memoryMessages.rewordedSince({ text: excerpt(now.text, 50), id: keyOf(now) }),
      );
    }
    if (now) await memories.remove(now);
  }
  for (const was of before) {
    const became = among(after, was);
    const now = became && became.text !== was.text ? await current(was) : undefined;
    if (!now || now.text === was.text) continue;
    if (now.text !== became!.text || now.until) {
      const changedSince = now.until ? memoryMessages.supersededSince : memoryMessages.rewordedSince;
      throw new NotewellError("conflict", changedSince({ text: excerpt(now.text, 50), id: keyOf(now) }));
    }
    await memories.rewrite(now, was.item);
  }
  // Go from the last entry to the first, so that each one can find the entry that used to follow it.
  for (const was of before.filter((entry) => among(after, entry)?.path !== entry.path).reverse()) {
    const followers = before
      .filter(({ path, start }) => path === was.path && start > was.start)
      .map(({ item }) => item);
    const [movedTo, now] = [among(after, was), await current(was)];
    if (!movedTo && !now) await memories.add(was.path, [was.item], was.under, followers);
    else if (now && now.path === movedTo?.path && (now.until || (await memories.hasRoom(was.path, now)))) {
      // Superseding added to the entry's origin. Restore the old wording, unless the entry was edited since.
      await memories.add(was.path, [now.item === movedTo.item ? was.item : now.item], was.under, followers);
      await memories.remove(now);
    }
  }
}
