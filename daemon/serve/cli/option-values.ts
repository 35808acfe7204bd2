import { UsageError } from "./context.js";

export const repeated = (value: string, earlier: string[] = []) => [...earlier, value];
export const commaSeparated = (value: string, earlier: string[] = []) => [
  ...earlier,
  ...value.split(",").map((part) => part.trim()),
];

export function parameter(given: string, earlier: Record<string, string> = {}): Record<string, string> {
  const at = given.indexOf("=");
  if (at < 1) throw new UsageError("--param takes name=value, such as --param version=1.4.");
  return { ...earlier, [given.slice(0, at)]: given.slice(at + 1) };
}

export function dollarsOf(given: string): number {
  if (/^\$?(?:\d+\.?\d*|\.\d+)$/.test(given)) return Number(given.replace("$", ""));
  throw new UsageError("--daily-cap takes an amount in US dollars, such as 0.50.");
}
