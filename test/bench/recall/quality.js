import { rmSync } from "node:fs";
import { join } from "node:path";
import { RunningVault } from "../running-vault.js";
import { keepEmbeddings, lendEmbeddings } from "./embeddings.js";
import { materialScoresOf, scoresOf } from "./metrics.js";

const MAX_QUERIES = 1000;
const PASSAGES = 50;
const PAGE = 10;
/** A query made from a note must not find that note, and hiding all such notes at once would empty the vault. */
const FOLDS = 5;

/** Yields a row of scores for each query, form of query and choice of routes. */
async function* answersIn(vault, texts, queries, routeChoices) {
  const { notes, semantic } = await vault.settled();
  const folds = queries.some(({ hide }) => hide) ? FOLDS : 1;
  for (let fold = 0; fold < folds; fold++) {
    const asked = queries.filter((_, at) => at % folds === fold);
    const hidden = new Set(asked.flatMap(({ hide }) => (texts.has(hide) ? hide : [])));
    for (const path of hidden) rmSync(vault.file(path));
    await vault.settled(notes - hidden.size);
    const labelOf = (routes) => routes?.join("+") ?? (semantic === "ready" ? "all routes" : "all but semantic");
    for (const row of asked.filter(({ relevant }) => !relevant)) {
      for (const routes of routeChoices) {
        const draft = row.kind === "draft" || undefined;
        const reply = await vault.ask("recall", { query: row.query, limit: PAGE, routes, draft });
        yield [labelOf(routes), materialScoresOf(reply, row)];
      }
    }
    for (const { query, query_blind: blind, relevant, evidence } of asked.filter((row) => row.relevant)) {
      const grades = new Map(Object.entries(relevant).filter(([path]) => texts.has(path) && !hidden.has(path)));
      if (grades.size === 0) continue;
      for (const routes of routeChoices) {
        const label = labelOf(routes);
        for (const text of blind ? [query, blind] : [query]) {
          const { results } = await vault.ask("recall", { query: text, limit: PASSAGES, routes });
          yield [`${label}${blind && text === blind ? ", blind" : ""}`, scoresOf(results, grades, evidence)];
        }
      }
    }
    for (const path of hidden) vault.write(path, texts.get(path));
    await vault.settled(notes);
  }
}

function meansOf(rows) {
  const mean = (values) => Number((values.reduce((sum, value) => sum + value) / values.length).toFixed(3));
  const metrics = new Set(rows.flatMap(Object.keys));
  const means = [...metrics].map((metric) => [metric, mean(rows.flatMap((row) => row[metric] ?? []))]);
  return { queries: rows.length, ...Object.fromEntries(means) };
}

export async function measureQuality({ name, corpus, queries }, { routeChoices, embeddings }) {
  const step = Math.ceil(queries.length / MAX_QUERIES);
  const sampled = queries.filter((_, at) => at % step === 0);
  const rows = {};
  for (const [at, part] of [...new Set(sampled.map((query) => query.vault))].entries()) {
    const isOfPart = (row) => row.vault === part;
    const texts = new Map(corpus.filter(isOfPart).map(({ path, text }) => [path, text]));
    const [vault, kept] = [new RunningVault(), embeddings && join(embeddings, `${name}-${at}`)];
    try {
      for (const [path, text] of texts) vault.write(path, text);
      lendEmbeddings(kept, vault);
      await vault.start();
      for await (const [label, scores] of answersIn(vault, texts, sampled.filter(isOfPart), routeChoices)) {
        (rows[label] ??= []).push(scores);
      }
    } finally {
      keepEmbeddings(kept, vault);
      await vault.remove();
    }
  }
  return Object.fromEntries(Object.entries(rows).map(([label, scores]) => [label, meansOf(scores)]));
}
