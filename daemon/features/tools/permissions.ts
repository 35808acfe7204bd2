import { digestOf } from "../../core/skills/origin.js";
import type { Skill } from "../../core/skills/skill-store.js";
import { STATUS_FIELDS } from "../../core/skills/skill.js";
import { cleanText } from "../../core/text/lines.js";
import { folderOf } from "../../core/vault/paths.js";
import type { VaultView } from "../../kernel/vault-view.js";
import { canonicalJson } from "./exact-text.js";
import type { WriteRequest } from "./service.js";
import type { Grant } from "./settings.js";

export const DEFAULT_DAILY_LIMIT = 50;

export type SkillReader = Pick<VaultView, "skills" | "overlay">;

const plain = (value: unknown): unknown => {
  if (value instanceof Map) return Object.fromEntries([...value].map(([name, each]) => [String(name), plain(each)]));
  return Array.isArray(value) ? value.map(plain) : value;
};

/**
 * What a permission is pinned to: the skill's instructions, properties and other files. Pinning or scheduling the skill
 * does not change it. A skill's own `version` would not do, because that hash can be forged.
 */
export async function skillDigestOf(view: SkillReader, skill: Skill): Promise<string> {
  const { metadata, ...properties } = plain(skill.properties) as Record<string, unknown>;
  const fields = Object.entries(metadata ?? {}).filter(([name]) => !STATUS_FIELDS.includes(name));
  const files: Record<string, string> = {};
  for (const name of await view.skills().filesOf(skill)) {
    const path = `${folderOf(skill.path)}/${name}`;
    const content = await view.overlay().readable(path);
    files[name] = await digestOf(
      content === undefined ? ((await view.overlay().bytes(path)) ?? "") : cleanText(content),
    );
  }
  return digestOf(canonicalJson([skill.body, properties, Object.fromEntries(fields), files]));
}

const isAmong = (allowed: string[], value: unknown) =>
  (typeof value === "string" || typeof value === "number" || typeof value === "boolean") &&
  allowed.includes(String(value));

/** Whether a write's arguments stay within a permission. */
export function covers(grant: Pick<Grant, "arguments">, write: Pick<WriteRequest, "arguments" | "kept">): boolean {
  if (Object.keys(write.arguments).some((name) => !Object.hasOwn(grant.arguments, name))) return false;
  // An argument that is limited must be given, because the server's default for it could be anything.
  return Object.entries(grant.arguments).every(([name, allowed]) => {
    if (allowed === "any") return true;
    const value = write.arguments[name];
    if (!Array.isArray(value)) return isAmong(allowed, value);
    // An empty list names nothing that is forbidden, but may well clear what is there.
    return value.length > 0 && value.every((item) => isAmong([...allowed, ...(write.kept?.[name] ?? [])], item));
  });
}
