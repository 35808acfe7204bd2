import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, isAbsolute, join, resolve } from "node:path";

const KINDS = ["draft", "request", "absent"];

function rowsOf(file, textField) {
  return readFileSync(file, "utf8")
    .split("\n")
    .flatMap((line, at) => {
      if (line.trim() === "") return [];
      try {
        const row = JSON.parse(line.trim());
        if (typeof row[textField] !== "string") throw new Error(`it has no "${textField}"`);
        if (textField === "query" && !row.relevant && !KINDS.includes(row.kind)) {
          throw new Error(`it has neither "relevant" nor a "kind" of ${KINDS.join(", ")}`);
        }
        if (row.kind && row.kind !== "absent" && !row.relevant && !row.points?.length) {
          throw new Error('it has no "points"');
        }
        if (textField === "text" && (!row.path || isAbsolute(row.path) || row.path.split(/[\\/]/).includes(".."))) {
          throw new Error('its "path" is not one inside a vault');
        }
        return row;
      } catch (error) {
        throw new Error(`${file}, line ${at + 1}: ${error.message}`, { cause: error });
      }
    });
}

/** A set whose corpus and queries are given as files, wherever they are. */
export const setOf = (corpus, queries) => ({
  name: basename(queries, ".jsonl"),
  corpus: rowsOf(corpus, "text"),
  queries: rowsOf(queries, "query"),
});

/** A folder is a set, or holds sets. docs/recall.md gives their layout. */
export function setsIn(folder) {
  const sets = [folder, ...readdirSync(folder).map((name) => join(folder, name))]
    .filter((place) => existsSync(join(place, "queries.jsonl")))
    .map((place) => ({
      ...setOf(join(place, "corpus.jsonl"), join(place, "queries.jsonl")),
      name: basename(resolve(place)),
    }));
  if (sets.length === 0) throw new Error(`neither ${folder} nor a folder in it has a queries.jsonl`);
  return sets;
}
