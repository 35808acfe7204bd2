import type { Feature } from "../../kernel/feature.js";
import type { Adapters, Kernel } from "../../kernel/kernel.js";
import type { TOOL_OPERATIONS } from "./api.js";
import { Catalogue } from "./catalogue.js";
import { recordChange } from "./changes.js";
import { Ledger, toOutwardWrite } from "./ledger.js";
import { noticeSource } from "./notices.js";
import { Outward } from "./outward.js";
import type { ToolsPlatform } from "./platform.js";
import { Sender } from "./sender.js";
import type { ToolsService } from "./service.js";
import { Session } from "./session.js";
import { ToolSettings } from "./settings.js";

export type * from "./service.js";
export { visible, visibleJson, visibleLine } from "./exact-text.js";

export interface ToolsDeps
  extends
    Pick<Adapters, "now" | "locks" | "deviceSettings" | "deviceState">,
    Pick<Kernel, "writes" | "warnings" | "openView" | "stopping"> {
  platform: ToolsPlatform;
}

/** The tools of MCP servers that the owner has connected, and the writes that skill runs ask to make with them. */
export function toolsFeature(deps: ToolsDeps) {
  const { now, writes, openView, platform, stopping } = deps;
  const { vaultKey } = platform;
  const catalogue = new Catalogue(new ToolSettings(deps.deviceSettings, vaultKey), deps.deviceState, vaultKey);
  const ledger = new Ledger(deps, vaultKey);
  const sender = new Sender(deps, catalogue, ledger);
  const openSession = (...signals: AbortSignal[]) => new Session(catalogue, platform, [stopping, ...signals]);
  const outward = new Outward({ now, writes, openView, catalogue, ledger, sender, openSession });
  deps.warnings.addSource(noticeSource(catalogue, ledger, () => platform.stamp(), now));

  const service: ToolsService = {
    list: () => catalogue.allowed(),
    find: (name) => catalogue.find(name),
    open: openSession,
    submit: (requests, origin) => outward.submit(requests, origin),
    writes: () => ledger.read().map(toOutwardWrite),
    trusted: (subject) => catalogue.settings.read().trusted[subject] ?? [],
    addCheck: (name, check) => void sender.checks.set(name, check),
  };
  const recording = { subject: "recording outward writes", run: () => outward.record() };
  const feature: Feature<typeof TOOL_OPERATIONS> = {
    operations: {
      "tool/waiting": async () => {
        await outward.recordIfPossible();
        return { writes: service.writes().filter(({ state }) => state === "waiting") };
      },
      "tool/approve": ({ id, digest }) => outward.approve(id, digest),
      "tool/decline": ({ id }) => outward.decline(id),
    },
    changes: [recordChange],
    jobs: [{ phase: "send", tasks: () => Promise.resolve([recording]) }],
    interrupt: () => sender.drained(),
  };
  return { ...feature, service };
}
