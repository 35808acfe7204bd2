import type * as z from "zod";
import { messageOf } from "../../../core/errors.js";
import { MAX_SUMMARY } from "../../../core/gate/notes.js";
import type { Finding, Proposal } from "../../../core/gate/proposal.js";
import { MAX_FINDINGS } from "../../../core/gate/report.js";
import { comparable } from "../../../core/gate/wording.js";
import { citesOutside } from "../../../core/memory/understanding.js";
import { excerpt, hasCjk } from "../../../core/text/script.js";
import type { ResearchDeps, SkillCall } from "../deps.js";
import { type GivenFinding, type reportInput, subjectOf } from "../request.js";
import { alreadySaid } from "./held.js";
import { type Material, materials } from "./material.js";

/** So many of a summary's sentences come from the report, if it has that many key findings. */
const MIN_RENEWED = 2;

async function findingOf(
  deps: ResearchDeps,
  call: SkillCall,
  material: Material,
  given: GivenFinding,
): Promise<Finding> {
  const sentenceAt = (label: string, kind: "S" | "V") => {
    const found = label.startsWith(kind) && material.sentences.get(label);
    if (!found) {
      throw new Error(`${label} is not the label of a sentence ${kind === "S" ? "of a source" : "in the vault"}`);
    }
    return found;
  };
  const claim = given.claim.replace(/\s+/g, " ").trim();
  const evidence = [...new Set(given.cites)].map((label) => sentenceAt(label, "S"));
  if (given.conflicts) return { claim, evidence, held: { ...sentenceAt(given.conflicts, "V"), relation: "conflicts" } };
  const same = given.agrees
    ? sentenceAt(given.agrees, "V")
    : ((await alreadySaid(deps, call, claim, material.exclude)) ??
      (evidence.every(({ path }) => material.keptBefore.has(path)) ? evidence[0] : undefined));
  return { claim, evidence, held: same && { ...same, relation: "agrees" } };
}

function reportOf({ run }: SkillCall, topic: string, findings: Finding[], sources: string[]): Proposal {
  const { subject } = subjectOf(run);
  return {
    ...{ kind: "output", by: "model", reason: "", skill: run.skill.name, title: subject },
    text: findings.map(({ claim }) => `- ${claim}`).join("\n"),
    evidence: findings[0]!.evidence,
    report: {
      topic,
      language: hasCjk(subject) ? "zh" : "en",
      findings: findings.map(({ claim, evidence, held }) => ({ claim, evidence, held })),
      sources,
    },
  };
}

/** The old sentences that stay, and then the key findings. Unless the model chooses, those from the user's notes stay. */
async function summaryOf({ run, context }: SkillCall, topic: string, material: Material): Promise<Proposal> {
  const { path, sentences: base } = await context.topic(topic);
  const all = [...material.findings.values()];
  const key = all.some(({ isKey }) => isKey) ? all.filter(({ isKey }) => isKey) : all;
  const kept = material.keep.slice(0, MAX_SUMMARY.sentences - Math.min(MIN_RENEWED, key.length));
  const sentences = key
    .filter(({ claim }) => !kept.some((old) => comparable(old).startsWith(comparable(claim))))
    .slice(0, MAX_SUMMARY.sentences - kept.length)
    .map(({ claim, evidence }) => ({ text: claim, evidence }));
  const change = { skill: run.skill.name, path, base, kept, sentences, read: material.sources };
  return { kind: "understanding", by: "model", reason: "", evidence: [], ...change };
}

/** Each finding passes or fails alone, so that one bad claim does not cost a second copy of the whole report. */
export async function writeReport(
  deps: ResearchDeps,
  call: SkillCall,
  input: z.infer<typeof reportInput>,
): Promise<string> {
  const { run, context, proposed } = call;
  const material = materials.get(run);
  if (!material) throw new Error("Call read_sources first.");
  const { findings, understanding } = material;
  const { name: topic } = await context.topic(subjectOf(run).topic);
  if (input.keep) material.keep = input.keep.flatMap((label) => understanding.get(label) ?? []);
  else if (findings.size === 0) material.keep = [...understanding.values()].filter((each) => !citesOutside(each));

  const refusals: string[] = [];
  for (const given of input.findings) {
    try {
      if (findings.size === MAX_FINDINGS) throw new Error(`a report has at most ${MAX_FINDINGS} findings`);
      const finding = await findingOf(deps, call, material, given);
      const [fault] = await context.dryRun([reportOf(call, topic, [finding], [])]);
      if (fault) throw new Error(fault.replace(/^".*?": /, ""));
      findings.set(comparable(finding.claim), { ...finding, isKey: given.key });
    } catch (error) {
      refusals.push(`Refused "${excerpt(given.claim, 60)}": ${messageOf(error)}`);
    }
  }
  if (findings.size === 0) throw new Error(refusals.join("\n"));

  const [report, summary] = [
    reportOf(call, topic, [...findings.values()], material.sources),
    await summaryOf(call, topic, material),
  ];
  const [fault] = await context.dryRun([report]);
  if (fault) throw new Error(`Refused: ${fault}`);
  // The summary needs no trial. If the gate refuses it, the user is told why, and the report is saved all the same.
  const isOurs = (each: Proposal) =>
    (each.kind === "output" && each.report) || (each.kind === "understanding" && each.kept);
  proposed.proposals = [...proposed.proposals.filter((each) => !isOurs(each)), report, summary];

  const tally = (relation?: string) => [...findings.values()].filter(({ held }) => held?.relation === relation).length;
  return [
    `The report has ${findings.size} findings: ${tally()} new, ${tally("conflicts")} in conflict with the vault, ${tally("agrees")} already held.`,
    run.needsApproval
      ? "When you finish, the user is asked to approve it, so do not say that it is saved."
      : "It will be saved when you finish.",
    ...refusals,
  ].join("\n");
}
