import { originalOf } from "../vault/conflict-copy.js";
import { folderOf, type VaultPath } from "../vault/paths.js";

/**
 * Says where a skill came from, and holds the source's version that it was last merged with. It lies in the skill's
 * folder, so that a rename, a revert, an undo and a sync all keep it in step with the skill.
 */
export const ORIGIN_FILE = "notewell-source.json";

export const originPathOf = (skillFile: VaultPath) => `${folderOf(skillFile)}/${ORIGIN_FILE}`;

/** `name` is relative to the skill's folder. */
export const isOriginFile = (name: string) => originalOf(name).toLowerCase() === ORIGIN_FILE;

/** SHA-256, for where someone else must not be able to forge content that was accepted. */
export async function digestOf(content: string | Uint8Array): Promise<string> {
  const data = typeof content === "string" ? new TextEncoder().encode(content) : new Uint8Array(content);
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", data), 0, 16);
  return [...digest].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}
