import { readdirSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { zodOutputFormat } from "@anthropic-ai/sdk/helpers/zod";
import { expect, test } from "vitest";
import * as z from "zod";
import { AGENT_TOOLS } from "../../../daemon/features/agents/api.js";
import { patchParts } from "../../../daemon/core/gate/proposal.js";
import { modelAnswer } from "../../../daemon/features/vault/ask/read-answer.js";
import { folderWith } from "../../support/vault.js";

/** Found in the source, so that a new question is held to the rule too. */
async function answerSchemas() {
  const schemas = {};
  for (const file of readdirSync("daemon/features", { recursive: true }).filter((name) => name.endsWith(".ts"))) {
    for (const [, name] of readFileSync(`daemon/features/${file}`, "utf8").matchAll(/\bschema: (\w+),/g)) {
      const schema = {
        patchParts,
        modelAnswer,
        ...(await import(pathToFileURL(resolve("daemon/features", file)).href)),
      }[name];
      expect(schema, `${file} must export ${name}`).toBeDefined();
      schemas[name] = zodOutputFormat(schema).schema;
    }
  }
  return schemas;
}

function misplacedIn(node, path) {
  if (typeof node !== "object" || node === null) return [];
  const names = Object.keys(node.properties ?? {});
  const isRequired = (name) => node.required?.includes(name);
  const misplaced = names.filter((name, at) => !isRequired(name) && names.slice(at).some(isRequired));
  return [
    ...misplaced.map((name) => `${path}.${name}`),
    ...Object.entries(node).flatMap(([key, child]) => misplacedIn(child, `${path}.${key}`)),
  ];
}

test("no schema or tool lists an optional property before a required one, where a model may skip it", async () => {
  const runTools = folderWith().open().engine.kernel.tools.list({ name: "skill-run" });
  const agentTools = Object.entries(AGENT_TOOLS).map(([name, { input }]) => ({ name: `agent ${name}`, input }));
  const tools = [...runTools, ...agentTools].map(({ name, input }) => [name, z.toJSONSchema(input, { io: "input" })]);
  const answers = await answerSchemas();

  expect(runTools.map(({ name }) => name)).toEqual(expect.arrayContaining(["recall", "capture", "feed_items"]));
  expect(Object.keys(answers)).toEqual(expect.arrayContaining(["triaged", "distilled", "sorted", "judged"]));
  expect(misplacedIn({ ...answers, ...Object.fromEntries(tools) }, "")).toEqual([]);
});
