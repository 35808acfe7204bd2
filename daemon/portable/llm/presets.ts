/** The ways in which servers that speak OpenAI's protocol differ. */
export interface Dialect {
  /** The name of the output limit. */
  limit: "max_tokens" | "max_completion_tokens";
  /** The strongest way to ask for JSON. With `prompt`, only the instructions ask for it. */
  json: "json_schema" | "json_object" | "prompt";
  /** Whether a reply's `usage.cost` is what the call cost in dollars. */
  reportsCost?: boolean;
}

export interface Preset {
  baseUrl: string;
  /** The service's addresses in other regions. */
  otherHosts?: string[];
  /** The variable that holds this service's key. A server that people run themselves has none. */
  variable?: string;
  /** With no default models, the server is asked which it has. */
  models?: { cheap: string; strong: string };
  dialect?: Partial<Dialect>;
}

export const OPENAI = {
  baseUrl: "https://api.openai.com/v1",
  variable: "OPENAI_API_KEY",
  models: { cheap: "gpt-5.4-mini", strong: "gpt-5.4" },
  dialect: { limit: "max_completion_tokens" },
} satisfies Preset;

export const PRESETS: Record<string, Preset> = {
  deepseek: {
    baseUrl: "https://api.deepseek.com/v1",
    variable: "DEEPSEEK_API_KEY",
    models: { cheap: "deepseek-v4-flash", strong: "deepseek-v4-pro" },
    dialect: { json: "json_object" },
  },
  qwen: {
    baseUrl: "https://dashscope.aliyuncs.com/compatible-mode/v1",
    otherHosts: ["dashscope-intl.aliyuncs.com"],
    variable: "DASHSCOPE_API_KEY",
    models: { cheap: "qwen-flash", strong: "qwen-plus" },
    dialect: { json: "json_object" },
  },
  kimi: {
    baseUrl: "https://api.moonshot.ai/v1",
    otherHosts: ["api.moonshot.cn"],
    variable: "MOONSHOT_API_KEY",
    dialect: { limit: "max_completion_tokens" },
  },
  glm: {
    baseUrl: "https://api.z.ai/api/paas/v4",
    otherHosts: ["open.bigmodel.cn"],
    variable: "ZAI_API_KEY",
    dialect: { json: "json_object" },
  },
  openrouter: {
    baseUrl: "https://openrouter.ai/api/v1",
    variable: "OPENROUTER_API_KEY",
    dialect: { reportsCost: true },
  },
  ollama: { baseUrl: "http://127.0.0.1:11434/v1" },
  "llama.cpp": { baseUrl: "http://127.0.0.1:8080/v1" },
  "lm-studio": { baseUrl: "http://127.0.0.1:1234/v1" },
};

/** The hosted service at an address, whether or not the user named its preset. */
export function serviceAt(baseUrl: string): Preset | undefined {
  const { host } = new URL(baseUrl);
  return [OPENAI as Preset, ...Object.values(PRESETS)].find(
    (each) => each.variable && [new URL(each.baseUrl).host, ...(each.otherHosts ?? [])].includes(host),
  );
}

export const dialectAt = (baseUrl: string): Dialect => ({
  limit: "max_tokens",
  json: "json_schema",
  ...serviceAt(baseUrl)?.dialect,
});
