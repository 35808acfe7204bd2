import type { Skill } from "../../../core/skills/skill-store.js";
import type { VaultPath } from "../../../core/vault/paths.js";
import type { RunReport } from "../../../kernel/run-report.js";
import type { Audience } from "../../../kernel/tools.js";
import type { ToolSession, WriteRequest } from "../../tools/index.js";

/**
 * What a tool is told in the stage of a run that can reach outside. That stage's model is shown nothing of the vault but
 * the skill and a shareable note, so such a tool must return nothing else from the vault either. It is one object for
 * the whole stage.
 */
export interface OutsideCall {
  skill: Skill;
  parameters: Record<string, string>;
  request: string | undefined;
  /** A webhook's body, if it was JSON. */
  event: unknown;
  session: ToolSession;
  /** Aborted at the run's time limit. */
  signal: AbortSignal;
  report: RunReport;
  /** The writes that the run asks for. They are submitted only if it succeeds. */
  writes: WriteRequest[];
  /** The notes that this stage has kept. A second stage, if there is one, is told to read them. */
  gathered: VaultPath[];
}

export const OUTSIDE_RUN: Audience<OutsideCall> = { name: "outside-run" };
