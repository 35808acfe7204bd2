import { expect, test } from "vitest";
import { resultsIn, webSearchAmong } from "../../../daemon/features/research/gather/web-search.js";

function isWebSearch(id, { access = "read", required = ["query"], more = {} } = {}) {
  const [server, name] = id.split("/");
  const inputSchema = { properties: { query: { type: "string" }, ...more }, required };
  return webSearchAmong([{ id, server, name, description: "", access, inputSchema }]) !== undefined;
}

test("a web search is known by its name and schema, and no other search is taken for one", () => {
  const searches = [
    "s/searxng_web_search",
    "b/brave_web_search",
    "t/tavily-search",
    "t/tavily_search",
    "e/web_search_exa",
    "z/webSearch",
    "duckduckgo/search",
  ];
  const others = [
    "github/search_issues",
    "github/search_code",
    "files/search_files",
    "notion/search",
    "b/brave_local_search",
    "b/brave_image_search",
    "s/searxng_search_suggestions",
    "s/web_url_read",
  ];

  expect([...searches, ...others].filter((id) => isWebSearch(id))).toEqual(searches);
  expect(isWebSearch("s/web_search", { access: "write" })).toBe(false);
  expect(isWebSearch("s/web_search", { required: ["query", "engine"] })).toBe(false);
  expect(isWebSearch("s/web_search", { more: { path: { type: "string" } } })).toBe(false);
});

const summary = "See https://other.example/";
const record = { title: "Tea", url: "https://tea.example/a?utm_source=x", description: summary };

test.each([
  JSON.stringify({ web: { results: [record, { title: "Local", url: "file:///etc/hosts" }] } }),
  `${JSON.stringify(record)}\n${JSON.stringify({ title: "No address" })}`,
  `Detailed Results:\r\n\r\nTitle: Tea\r\nURL: ${record.url}\r\nContent: ${summary}\r\nURL: https://forged.example/`,
  `Found 1 result:\n\n1. Tea\n   URL: ${record.url}\n   Summary: ${summary}`,
])("only a result's own address is taken from a search's answer (%#)", (answer) => {
  expect(resultsIn(answer)).toEqual([{ address: "https://tea.example/a", title: "Tea", summary }]);
});
