import * as z from "zod";
import type { Rendered } from "../core/i18n.js";
import { displayText, fileAndReason, nothing, progress } from "../core/schemas.js";
import { AGENT_OPERATIONS, agentsStatus } from "./agents/api.js";
import { FEED_OPERATIONS } from "./feeds/api.js";
import { GUARDIAN_OPERATIONS } from "./guardian/api.js";
import { LEARNING_OPERATIONS, learningStatus } from "./learning/api.js";
import { LIBRARY_OPERATIONS } from "./library/api.js";
import { READING_OPERATIONS } from "./reading/api.js";
import { SKILL_OPERATIONS } from "./skills/api.js";
import { SYNC_OPERATIONS, syncStatus } from "./sync/api.js";
import { TIDY_OPERATIONS } from "./tidy/api.js";
import { TOOL_OPERATIONS } from "./tools/api.js";
import { TOPIC_OPERATIONS } from "./topics/api.js";
import { VAULT_OPERATIONS } from "./vault/api.js";

const status = z.object({
  vault: z.string(),
  daemon: z.object({ url: z.string(), pid: z.int() }).nullable(),
  /** The command line sets this while Obsidian's plugin runs the engine. */
  plugin: z.literal(true).optional(),
  notes: z.int(),
  passages: z.int(),
  indexing: z.boolean(),
  semantic: z.enum(["ready", "indexing", "off"]),
  semanticReason: displayText.optional(),
  /** How many passages a phone will not embed until the user asks for it. */
  semanticBacklog: z.int().optional(),
  model: z.string(),
  progress: progress.optional(),
  skipped: z.array(fileAndReason),
  warnings: z.array(fileAndReason),
  history: z.object({
    paused: displayText.optional(),
    waiting: z.array(z.object({ id: z.string(), summary: displayText, problem: displayText.optional() })),
    leftOut: z.array(fileAndReason),
  }),
  learning: learningStatus,
  sync: syncStatus,
  agents: agentsStatus,
});

/** Every feature's operations. Clients import this file, so it loads nothing but schemas. */
export const OPERATIONS = {
  status: { method: "GET", input: nothing, output: status },
  ...VAULT_OPERATIONS,
  ...LEARNING_OPERATIONS,
  ...TOPIC_OPERATIONS,
  ...READING_OPERATIONS,
  ...SKILL_OPERATIONS,
  ...LIBRARY_OPERATIONS,
  ...SYNC_OPERATIONS,
  ...AGENT_OPERATIONS,
  ...FEED_OPERATIONS,
  ...TOOL_OPERATIONS,
  ...GUARDIAN_OPERATIONS,
  ...TIDY_OPERATIONS,
} as const;

export type OperationName = keyof typeof OPERATIONS;
export type Input<Name extends OperationName> = z.infer<(typeof OPERATIONS)[Name]["input"]>;
/** What an operation returns, before its messages are rendered. */
export type RawOutput<Name extends OperationName> = z.infer<(typeof OPERATIONS)[Name]["output"]>;
/** What a client receives. */
export type Output<Name extends OperationName> = Rendered<RawOutput<Name>>;
export type Operations = { [Name in OperationName]: (input: Input<Name>) => Promise<RawOutput<Name>> };

export type Status = z.infer<typeof status>;
