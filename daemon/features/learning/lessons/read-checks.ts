interface Check {
  item: number;
  why: string;
  verdict: "yes" | "no" | "unsure";
  replaces: string | null;
}

const VERDICTS = [
  ["unsure", /^(?:unsure|not sure|uncertain|unclear|maybe|partly|partial(?:ly)?)\b|^不确定/],
  ["no", /^(?:no|false|unsupported|not supported)\b|^(?:否|不是|不支持)/],
  ["yes", /^(?:yes|true|supported)(?:[.!]|$)|^(?:是的?|支持)。?$/],
] as const;
const NUMBERED_LINE = /^\W*(?:item|statement)? ?(\d+)\W+(\w.*|[是否不支].*)$/gim;

const isObject = (value: unknown): value is Record<string, unknown> => typeof value === "object" && value !== null;
const textOf = (value: unknown) => (["string", "number", "boolean"].includes(typeof value) ? String(value) : "");
const numberIn = (value: unknown) => Number(/\d+/.exec(textOf(value))?.[0]);

function jsonIn(reply: string): unknown {
  const end = Math.max(reply.lastIndexOf("}"), reply.lastIndexOf("]")) + 1;
  for (const opening of [reply.search(/[[{]/), reply.indexOf("{")]) {
    try {
      return JSON.parse(reply.slice(opening, end));
    } catch {
      // A remark before the JSON may have a bracket of its own.
    }
  }
  return undefined;
}

/** Each answer, with the number that its key or its place gives it. */
function answersIn(reply: string, asked: number): [number, unknown][] {
  const json = jsonIn(reply);
  if (!isObject(json)) return [...reply.matchAll(NUMBERED_LINE)].map(([, item, words]) => [Number(item), words]);
  const answers =
    "verdict" in json
      ? [json]
      : Array.isArray(json)
        ? json
        : ([json.checks, ...Object.values(json)].find(Array.isArray) ?? json);
  if (!Array.isArray(answers)) return Object.entries(answers).map(([key, answer]) => [numberIn(key), answer]);
  // A place stands for a number only if no answer is missing.
  return answers.map((answer, at) => [answers.length === asked ? at + 1 : NaN, answer]);
}

/**
 * Reads the verdicts from a reply in the shapes that models give: the object that was asked for, a bare list, an object
 * keyed by number, or numbered lines. An answer that could be about another statement is left out.
 */
export function readChecks(reply: string, asked: number): Check[] {
  const checks = answersIn(reply.replace(/^[^]*<\/think>/, ""), asked).flatMap(([place, answer]): Check[] => {
    const fields = isObject(answer) ? answer : { verdict: answer };
    const words = textOf(fields.verdict ?? fields.answer ?? fields.supported)
      .trim()
      .toLowerCase();
    const verdict = VERDICTS.find(([, pattern]) => pattern.test(words))?.[0];
    const item = numberIn(fields.item ?? fields.number ?? fields.id ?? place);
    const replaces = numberIn(fields.replaces) ? `m${numberIn(fields.replaces)}` : null;
    return verdict ? [{ item, why: textOf(fields.why ?? fields.reason), verdict, replaces }] : [];
  });
  // A model that counts from zero would have each verdict land on the statement before.
  if (checks.some(({ item }) => item === 0)) return [];
  return checks.filter(
    ({ item, verdict }) => item <= asked && checks.every((other) => other.item !== item || other.verdict === verdict),
  );
}
