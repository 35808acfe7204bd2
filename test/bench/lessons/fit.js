// Fits the weights by which a passage is judged to be a lesson, and scores each file of samples when it is left out.
// usage: node test/bench/lessons/fit.js
// In a file of samples, "+" starts a user's turn that holds a lesson, "-" one that holds none, and ">" the assistant's.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { compileFunction } from "node:vm";
import { build } from "esbuild";

const RULES = new URL("../../../daemon/features/learning/lessons/rules/", import.meta.url);
const SAMPLES = new URL("samples/", import.meta.url);
const [ROUNDS, STEP, SHRINKAGE] = [300, 2.5, 0.003];
/** A rarer word would only learn the subjects of the samples. */
const MIN_USES = 6;

const { outputFiles } = await build({
  stdin: {
    contents: ["cues", "likelihood", "passages"].map((name) => `export * from "./${name}.js";`).join(""),
    resolveDir: fileURLToPath(RULES),
  },
  bundle: true,
  platform: "node",
  write: false,
});
const rules = {};
compileFunction(outputFiles[0].text, ["module", "require"])(rules, createRequire(import.meta.url));
const { cuesOf, exchangeAt, LIKELIHOOD, likelihoodOf, passagesIn, readingsOf } = rules.exports;

/** Each of the user's turns, with the cues of each of its passages. */
function samplesIn(file) {
  const blocks = readFileSync(new URL(file, SAMPLES), "utf8").split(/\r?\n\r?\n/);
  return blocks.flatMap((block) => {
    const turns = Array.from(block.matchAll(/^([-+>]) (.+)/gm), ([, mark, text]) => ({
      role: mark === ">" ? "assistant" : "user",
      isLesson: mark === "+",
      text,
    }));
    const isConversation = turns.some(({ role }) => role === "assistant");
    return turns.flatMap(({ role, text, isLesson }, at) => {
      const exchange = isConversation ? exchangeAt(turns, at) : undefined;
      const passages = passagesIn(text, () => false)
        .flatMap(readingsOf)
        .map((passage) => cuesOf(passage, exchange));
      return role === "user" ? { file, isLesson, passages } : [];
    });
  });
}

/** Logistic regression. A turn's label does not say which passage is the lesson, so the likeliest one takes the credit. */
function fit(given) {
  const uses = {};
  for (const cue of given.flatMap(({ passages }) => passages.flat())) uses[cue] = (uses[cue] ?? 0) + 1;
  const samples = given.map(({ isLesson, passages }) => ({
    isLesson,
    passages: passages.map((cues) => cues.filter((cue) => uses[cue] >= MIN_USES)),
  }));
  const weights = {};
  for (let round = 0; round < ROUNDS; round++) {
    const slope = {};
    for (const { isLesson, passages } of samples) {
      const scored = passages.map((cues) => ({ cues, likelihood: likelihoodOf(cues, weights) }));
      scored.sort((a, b) => b.likelihood - a.likelihood);
      for (const { cues, likelihood } of isLesson ? scored.slice(0, 1) : scored) {
        for (const cue of cues) slope[cue] = (slope[cue] ?? 0) + (Number(isLesson) - likelihood) / samples.length;
      }
    }
    for (const cue in slope) weights[cue] = (weights[cue] ?? 0) * (1 - STEP * SHRINKAGE) + STEP * slope[cue];
  }
  return Object.fromEntries(
    Object.entries(weights)
      .map(([cue, weight]) => [cue, Number(weight.toFixed(2))])
      .filter(([, weight]) => Math.abs(weight) >= 0.1)
      .sort((a, b) => b[1] - a[1]),
  );
}

function score(samples, weights, threshold) {
  const kept = samples.filter(({ passages }) => passages.some((cues) => likelihoodOf(cues, weights) >= threshold));
  const [right, all] = [kept, samples].map((some) => some.filter(({ isLesson }) => isLesson).length);
  return `${right} of ${all} lessons and ${kept.length - right} of ${samples.length - all} other turns`;
}

const files = readdirSync(SAMPLES);
const samples = files.flatMap(samplesIn);
for (const name of files) {
  const weights = fit(samples.filter(({ file }) => file !== name));
  const own = samples.filter(({ file }) => file === name);
  console.log(
    `${name}: sure of ${score(own, weights, LIKELIHOOD.sure)}; with review, ${score(own, weights, LIKELIHOOD.worthAsking)}`,
  );
}
writeFileSync(new URL("weights.json", RULES), `${JSON.stringify(fit(samples), null, 2)}\n`);
