import * as z from "zod";
import type { Progress } from "../core/schemas.js";
import type { VaultPath } from "../core/vault/paths.js";
import type { Job } from "./scheduling/scheduler.js";
import type { Tool } from "./tools.js";
import type { ChangeType, WriteObserver } from "./writes/change-type.js";

/** An operation's one description, for the command line, HTTP and the plugin. It is served at `/v1/<name>`. */
export interface OperationSchema {
  method: "GET" | "POST";
  input: z.ZodType;
  output: z.ZodType;
  /** It lasts as long as its input, the model or the network takes, so clients set no timeout. */
  isSlow?: boolean;
}

/** One function for each operation. Its input has already passed the schema. */
export type Implementation<Schemas extends Record<string, OperationSchema>> = {
  [Name in keyof Schemas]: (input: z.infer<Schemas[Name]["input"]>) => Promise<z.infer<Schemas[Name]["output"]>>;
};

/** What a feature does by itself while a daemon runs. */
export interface BackgroundWork {
  /** Later features and the scheduled jobs wait for this before they begin. */
  ready?: Promise<void>;
  noteChanged?(path: VaultPath): void;
  committed?(): void;
  /** The process was frozen, as an app on a phone is, and runs again. */
  resumed?(): void;
  stop?(): Promise<void>;
  /** Runs last of all, after the final commit. */
  beforeExit?(): Promise<void>;
}

/** All that a feature adds to the engine. Its `index.ts` builds one from the dependencies that it names. */
export interface Feature<Schemas extends Record<string, OperationSchema> = Record<never, OperationSchema>> {
  operations: Implementation<Schemas>;
  changes?: ChangeType[];
  writeObserver?: WriteObserver;
  tools?: Tool[];
  jobs?: Job[];
  /** How far the feature's long work has got, while there is any. */
  progress?(): Progress | undefined;
  start?(earlierFeaturesReady: Promise<void>): BackgroundWork;
  /** Cuts long work short, because the engine is closing. */
  interrupt?(): Promise<void>;
}
