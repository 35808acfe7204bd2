// Times search by meaning over made-up vectors, and compares its answers with those of a full scan.
// usage: node test/bench/vector-scan.js [PASSAGES]
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { quantile } from "./running-vault.js";

const PASSAGES = Number(process.argv[2] ?? 500_000);
if (!(PASSAGES >= 1000)) throw new Error("usage: node test/bench/vector-scan.js [PASSAGES, at least 1000]");
const [DIMENSIONS, PASSAGES_A_NOTE, TOPICS, QUERIES, TOP] = [384, 5, 1000, 40, 10];

const modules = ["daemon/core/recall/by-meaning", "daemon/core/recall/vectors", "test/support/catalog"];
const { outputFiles } = await build({
  stdin: {
    contents: modules.map((name) => `export * from "./${name}.js";`).join(""),
    resolveDir: fileURLToPath(new URL("../..", import.meta.url)),
  },
  bundle: true,
  format: "esm",
  conditions: ["worker"],
  write: false,
});
const { catalogOf, matchMeaning, normalised, pack, VectorIndex } = await import(
  `data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`
);

/** A unit vector whose cosine with the centre is about 0.7, which puts the nearest passages as close as real ones are. */
function near(centre = new Float32Array(DIMENSIONS)) {
  const spread = Math.sqrt(6 / DIMENSIONS);
  return normalised(centre.map((value) => value + spread * (Math.random() + Math.random() - 1)));
}

const topics = Array.from({ length: TOPICS }, () => near());
const notes = {};
const vectors = new VectorIndex(DIMENSIONS);
for (let note = 0; vectors.size < PASSAGES; note++) {
  const subject = near(topics[note % TOPICS]);
  const passages = Array.from({ length: PASSAGES_A_NOTE }, (_, at) => ({
    hash: note * PASSAGES_A_NOTE + at,
    headings: [],
    text: "",
  }));
  for (const { hash } of passages) vectors.set(hash, pack(near(subject)));
  notes[`${note}.md`] = {
    path: `${note}.md`,
    title: "",
    aliases: [],
    tags: [],
    links: [],
    date: "2030-01-01",
    passages,
  };
}
const catalog = await catalogOf(notes);

const SEARCHES = {
  "as recall does it": (query) => [...matchMeaning(catalog, { vectors, sections: [query] }, () => true).hits.keys()],
  "a full scan": (query) =>
    catalog
      .notesWhere(() => true)
      .map((indexed) => [Math.max(...indexed.passageHashes().map((hash) => vectors.similarity(hash, query))), indexed])
      .sort(([a], [b]) => b - a)
      .map(([, indexed]) => indexed),
};
const queries = topics.slice(0, QUERIES).map((topic) => near(topic));
const runs = Object.entries(SEARCHES).map(([name, search]) => {
  const times = [];
  const answers = queries.map((query) => {
    const started = performance.now();
    const best = search(query).slice(0, TOP);
    times.push(performance.now() - started);
    return best;
  });
  return { name, times, answers };
});
const exact = runs.at(-1).answers;
console.table(
  runs.map(({ name, times, answers }) => ({
    search: name,
    "median, ms": Math.round(quantile(times, 0.5)),
    "p95, ms": Math.round(quantile(times, 0.95)),
    "share of the true ten nearest":
      answers.flatMap((best, at) => best.filter((note) => exact[at].includes(note))).length / (TOP * QUERIES),
  })),
);
