import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { measureQuality } from "./quality.js";
import { setOf, setsIn } from "./sets.js";
import { measureSpeed } from "./speed.js";

const USAGE = `usage: npm run bench -- FOLDER... [--routes keyword,links]... [--speed NOTES] [--embeddings FOLDER]
       npm run bench -- CORPUS.jsonl QUERIES.jsonl... [--routes keyword,links]... [--embeddings FOLDER]
Scores recall on the labelled sets in each folder or, with --speed, times it on that many of their notes.`;

/** npm runs a script in the package's folder, wherever it was typed. */
const asTyped = (path) => resolve(process.env.INIT_CWD ?? ".", path);

try {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { routes: { type: "string", multiple: true }, speed: { type: "string" }, embeddings: { type: "string" } },
  });
  if (positionals.length === 0 || !/^[1-9]\d*$/.test(values.speed ?? "1")) throw new Error(USAGE);
  const [corpus, ...queries] = positionals.map(asTyped);
  if (corpus.endsWith(".jsonl") && queries.length === 0) throw new Error(USAGE);
  const sets = corpus.endsWith(".jsonl")
    ? queries.map((file) => setOf(corpus, file))
    : [corpus, ...queries].flatMap(setsIn);
  const embeddings = values.embeddings && asTyped(values.embeddings);
  if (values.speed) console.table(await measureSpeed(sets, { notes: Number(values.speed), embeddings }));
  else {
    const routeChoices = [...(values.routes ?? []).map((routes) => routes.split(",")), undefined];
    for (const set of sets) {
      console.log(set.name);
      console.table(await measureQuality(set, { routeChoices, embeddings }));
    }
  }
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
