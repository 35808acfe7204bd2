import { tally, type Use, withoutComments } from "../../../core/skills/uses.js";
import type { VaultView } from "../../../kernel/vault-view.js";
import type { Input, RawOutput } from "../../api.js";
import type { SkillsDeps } from "../deps.js";
import { type ArchivedLoad, loadsByUse, loadsOf, namesOf } from "./conversations.js";
import type { HistoryDeps } from "./skill-files.js";
import { versionsOf } from "./versions.js";

type Reply = RawOutput<"skill/history">;

export async function listVersions(
  deps: HistoryDeps & Pick<SkillsDeps, "deviceId">,
  view: VaultView,
  { name }: Input<"skill/history">,
): Promise<Reply> {
  const { skill, versions } = await versionsOf(deps, view, name);
  const everyUse = withoutComments(versions.flatMap(({ uses }) => uses));
  const loads = await loadsByUse(loadsOf(view, skill, await namesOf(deps, view, skill)), everyUse);
  return {
    name: skill.name,
    versions: versions.map(({ change, date, actor, summary, reason, evidence, quote, uses }, at) => ({
      ...{ version: at + 1, change, date, actor, summary, reason, evidence, quote },
      ...tally(uses),
      comments: uses.flatMap(({ comment }) => comment ?? []),
      usedBy: byAgentAndDevice(withoutComments(uses), loads, deps.deviceId()),
    })),
  };
}

/** The one with the most uses comes first. */
function byAgentAndDevice(
  all: Use[],
  loads: Map<Use, ArchivedLoad>,
  here: string,
): Reply["versions"][number]["usedBy"] {
  const groups = new Map<string, { agent: string | undefined; device: string; uses: Use[] }>();
  for (const use of all.toReversed()) {
    const { agent = loads.get(use)?.conversation.source, device = here } = use;
    const key = JSON.stringify([agent, device]);
    if (!groups.has(key)) groups.set(key, { agent, device, uses: [] });
    groups.get(key)!.uses.push(use);
  }
  const conversationOf = (use: Use) => {
    const load = loads.get(use);
    return load ? { path: load.conversation.path, turn: load.turn.id, outcome: use.outcome } : [];
  };
  return [...groups.values()]
    .map(({ agent, device, uses }) => ({
      agent,
      device,
      isThisDevice: device === here,
      ...tally(uses),
      conversations: uses.flatMap(conversationOf),
    }))
    .sort((a, b) => b.uses - a.uses);
}
