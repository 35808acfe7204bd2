import * as z from "zod";

export const DEFAULTS = {
  baseUrl: "https://api.anthropic.com",
  cheap: "claude-haiku-5-5",
  strong: "claude-sonnet-5-6",
  dailyCap: 0.5,
};

export const APIS = ["anthropic", "openai"] as const;
export type Api = (typeof APIS)[number];

const tokens = z.number().int().positive();
const price = z.object({ input: z.number().min(0), output: z.number().min(0) });

const modelSettings = z.object({
  api: z.enum(APIS).default("anthropic"),
  baseUrl: z.url({ protocol: /^https?$/ }).default(DEFAULTS.baseUrl),
  cheap: z.string().min(1).default(DEFAULTS.cheap),
  strong: z.string().min(1).default(DEFAULTS.strong),
  dailyCap: z.number().min(0).default(DEFAULTS.dailyCap),
  /** The prices that the user gave, by model name. */
  prices: z.record(z.string(), price).optional(),
  /** The models that the server, when it was last asked, said that it runs on this machine. */
  local: z.array(z.string()).optional(),
  /** The context window that the user gave, for both models. */
  window: tokens.optional(),
  /** The context windows that the server reported or showed, by model name. */
  windows: z.record(z.string(), tokens).optional(),
});
export type ModelSettings = z.infer<typeof modelSettings>;

/** `model.json` in the device's home. None of it is in the vault, where a sync could redirect the key or raise the cap. */
export const connection = z.looseObject({ key: z.string().min(1), ...modelSettings.shape });
export type Connection = z.infer<typeof connection>;

/** Drops the key, and any field that this version does not know. */
export const withoutKey = (saved: Connection): ModelSettings => modelSettings.parse(saved);

export const isOnThisMachine = (url: string) => /^(?:localhost|127(?:\.\d+){3}|\[::1\])$/.test(new URL(url).hostname);
