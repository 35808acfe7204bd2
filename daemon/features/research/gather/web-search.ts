import { fieldsOf, parsedOr } from "../../../core/json-fields.js";
import { webAddress, withoutTracking } from "../../../core/text/address.js";
import type { Source } from "../../feeds/index.js";
import type { OutsideTool } from "../../tools/index.js";

const ENGINE = "searxng|brave|tavily|exa|duckduckgo|ddg|kagi|bing|serper|serpapi|bocha|firecrawl";
const NAMED_SEARCH = new RegExp(
  `(?:^| )(?:(?:web|internet) ?search|search (?:the )?web|(?:${ENGINE}) search)(?: (?:${ENGINE}))?$`,
);
const NAMED_ENGINE = new RegExp(`\\b(?:${ENGINE})\\b`, "i");
/** A tool that takes one of these searches the user's own things, and its results are not public. */
const OWN_THINGS = /^(?:path|directory|folder|pattern|repo|repository|owner|channel|database)$/i;

export interface WebSearch {
  tool: string;
  /** The argument that takes the query. */
  argument: string;
}

/** The first tool that is on as read, is named as a web search, and needs nothing but a query. */
export function webSearchAmong(tools: OutsideTool[]): WebSearch | undefined {
  for (const { id, server, name, access, inputSchema } of tools) {
    const words = name.replace(/(?<=[a-z])(?=[A-Z])|[_.-]+/g, " ").toLowerCase();
    const isNamed = NAMED_SEARCH.test(words) || (words === "search" && NAMED_ENGINE.test(server.replaceAll("_", " ")));
    const properties = fieldsOf(inputSchema.properties);
    const argument = ["query", "q"].find((each) => fieldsOf(properties[each]).type === "string");
    const required: unknown[] = Array.isArray(inputSchema.required) ? inputSchema.required : [];
    const fits =
      required.every((each) => each === argument) && !Object.keys(properties).some((each) => OWN_THINGS.test(each));
    if (access === "read" && isNamed && argument && fits) return { tool: id, argument };
  }
  return undefined;
}

type Fields = Record<string, unknown>;

/**
 * Reads a search tool's answer: JSON, JSON on each line, or lines such as `Title:` and `URL:`. Only a result's own
 * address counts, and never one that its text mentions.
 */
export function resultsIn(answer: string): Source[] {
  const json = parsedOr(answer, undefined) ?? answer.split("\n").map((line) => parsedOr(line, undefined));
  const records = recordsIn(json);
  return (records.length > 0 ? records : labelledRecords(answer)).flatMap((record) => {
    const text = (...names: string[]) => names.map((name) => record[name]).find((each) => typeof each === "string");
    const url = webAddress(text("url", "link"));
    const summary = text("description", "snippet", "summary", "content", "text") ?? "";
    return url ? { address: withoutTracking(url), title: text("title", "name") ?? url.href, summary } : [];
  });
}

function recordsIn(value: unknown, depth = 0): Fields[] {
  if (typeof value !== "object" || value === null || depth > 4) return [];
  const fields = value as Fields;
  const isResult = typeof (fields.url ?? fields.link) === "string" && typeof (fields.title ?? fields.name) === "string";
  return isResult ? [fields] : Object.values(fields).flatMap((each) => recordsIn(each, depth + 1));
}

function labelledRecords(answer: string): Fields[] {
  const records: Fields[] = [];
  for (const line of answer.split(/\r?\n/)) {
    const [, numbered] = /^\d+\. (.+)/.exec(line) ?? [];
    const [, label = "", value = ""] = /^\s*(\w+): *(.*)/.exec(line) ?? [];
    if (numbered ?? label === "Title") records.push({ title: numbered ?? value });
    else if (label && records.length > 0) records.at(-1)![label.toLowerCase()] ??= value;
  }
  return records;
}
