import * as z from "zod/mini";
import type { Overlay } from "../changes/overlay.js";
import { shortHash } from "../text/hash.js";
import { DEVICES } from "../vault/layout.js";
import type { Entry } from "./entry.js";

/** A time when the user had to say again what an agent had been given. The memory did not do its job. */
const repeat = z.object({
  /** It is the same for one memory throughout a conversation, so that this counts once. */
  id: z.string(),
  at: z.iso.datetime(),
  memory: z.string(),
});
type Repeat = z.infer<typeof repeat>;

const LOG = "repeats.jsonl";

/** A memory that was written by hand has no id, so it goes by a hash of its words. */
export const repeatKeyOf = ({ id, text }: Entry) => id ?? shortHash(text);

/** Each device adds only to its own file, so that two never conflict. */
export async function logRepeat(overlay: Overlay, device: string, added: Repeat): Promise<void> {
  const path = `${DEVICES}/${device}/${LOG}`;
  const log = ((await overlay.text(path)) ?? "").replace(/[^\n]$/, "$&\n");
  if (!repeatsIn(log).some(({ id }) => id === added.id)) await overlay.write(path, `${log}${JSON.stringify(added)}\n`);
}

/** The times of every device's repeats, oldest first, by each memory's key. */
export async function repeatsByMemory(overlay: Overlay): Promise<Map<string, string[]>> {
  const byId = new Map<string, Repeat>();
  for (const path of (await overlay.filesIn(DEVICES)).filter((each) => each.endsWith(`/${LOG}`))) {
    for (const each of repeatsIn((await overlay.textIfAny(path)) ?? "")) byId.set(each.id, each);
  }
  const times = new Map<string, string[]>();
  for (const { memory, at } of byId.values()) times.set(memory, [...(times.get(memory) ?? []), at].sort());
  return times;
}

function repeatsIn(log: string): Repeat[] {
  return log.split("\n").flatMap((line) => {
    try {
      return [repeat.parse(JSON.parse(line))];
    } catch {
      return [];
    }
  });
}
