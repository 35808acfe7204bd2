/** The reply without the reasoning that some models print before it. Some servers leave out the opening tag. */
export const withoutThinking = (reply: string) => reply.replace(/^[^]*<\/(?:think|thinking)>/, "").trim();

/** The object or list in a reply, whatever fence or remark stands around it. A comma before a bracket is forgiven. */
export function jsonIn(reply: string): unknown {
  const text = withoutThinking(reply);
  const fenced = /```(?:json)?\s*([[{][^]*[\]}])\s*```/i.exec(text)?.[1];
  const list = /^\[\s*(?:[{"\]])[^]*$/.exec(text)?.[0];
  const object = text.slice(text.indexOf("{"), text.lastIndexOf("}") + 1);
  for (const json of [fenced, list, object]) {
    for (const tried of json ? [json, json.replace(/,\s*(?=[\]}])/g, "").replace(/[\n\t]/g, " ")] : []) {
      try {
        return JSON.parse(tried);
      } catch {
        continue;
      }
    }
  }
  return undefined;
}

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** The first of these fields that the value has, in any letter case. Models often choose a synonym for a field's name. */
export function fieldOf(value: unknown, ...names: string[]): unknown {
  if (!isRecord(value)) return undefined;
  const fields = new Map(Object.entries(value).map(([name, field]) => [name.toLowerCase(), field]));
  return names.map((name) => fields.get(name)).find((field) => field !== undefined && field !== null);
}

/** Models give one item where a list was asked for, and a list where one item was. */
export const listOf = (value: unknown): unknown[] => (value === undefined || value === null ? [] : [value].flat());

export const textsOf = (value: unknown): string[] =>
  listOf(value).flatMap((each) => (typeof each === "string" && each.trim() !== "" ? each : []));

/** Reads 2, "2", "[2]" and "passage 2" alike. */
export function numbersOf(value: unknown): number[] {
  return listOf(value).flatMap((each) => {
    if (typeof each === "number") return each;
    return typeof each === "string" ? (each.normalize("NFKC").match(/\d+/g) ?? []).map(Number) : [];
  });
}

/** The list that a reply holds: bare, under one of the names, or as its only list. */
export function itemsOf(json: unknown, ...names: string[]): unknown[] | undefined {
  if (Array.isArray(json)) return json as unknown[];
  const named = fieldOf(json, ...names);
  if (named !== undefined) return listOf(named);
  const lists = isRecord(json) ? Object.values(json).filter((field) => Array.isArray(field)) : [];
  return lists.length === 1 ? lists[0] : undefined;
}
