import { mergeSkillFile } from "../skills/merge-skill-file.js";
import { isOriginFile, originPathOf } from "../skills/origin.js";
import { SkillStore } from "../skills/skill-store.js";
import { FIELDS, readSkillFile } from "../skills/skill.js";
import { fromBase64 } from "../text/base64.js";
import { folderOf, toVaultPath } from "../vault/paths.js";
import { type Effect, type GateContext, refuse } from "./context.js";
import { gateMessages } from "./messages.js";
import type { ProposalOf } from "./proposal.js";

export const clashSummary = (name: string) => `Take the source's wording in skill ${name}`;

/** Puts a source's words where an update kept the user's. Edits that were made elsewhere since then are kept. */
export async function settleClash({ overlay, layout }: GateContext, proposed: ProposalOf<"clash">): Promise<Effect> {
  const skill = await new SkillStore(overlay, layout).named(proposed.name);
  const outdated = () => refuse(gateMessages.clashOutdated({ name: skill.name }), "outdated");
  if (!(await overlay.bytes(originPathOf(skill.path)))) outdated();
  for (const { name, kept, offered } of proposed.files) {
    const path = `${folderOf(skill.path)}/${toVaultPath(name)}`;
    if (isOriginFile(toVaultPath(name))) refuse(gateMessages.notOurs({ path }));
    const [base, theirs] = [kept, offered].map((content) => (content === undefined ? undefined : fromBase64(content)));
    const merged = mergeSkillFile(path, { base, theirs, ours: await overlay.bytes(path) }, layout);
    if (merged.clash) outdated();
    await overlay.write(path, merged.kept);
  }
  const text = await overlay.readable(skill.path);
  if (text === undefined || readSkillFile(text).metadata.get(FIELDS.schedule) !== skill.metadata.get(FIELDS.schedule)) {
    refuse(gateMessages.changesProperties());
  }
  return {
    summary: clashSummary(skill.name),
    subject: `source of ${skill.name}`,
    text: `Version ${proposed.version}`,
    review: gateMessages.clash(),
  };
}
