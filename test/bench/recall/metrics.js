const EVIDENCE_CHARACTERS = 2000;
const PAGE_CHARACTERS = 8000;

const discounted = (grades) => grades.slice(0, 10).reduce((sum, grade, at) => sum + grade / Math.log2(at + 2), 0);

/** Scores one answer. `grades` maps each relevant note to its grade, and a note ranks by its first passage. */
export function scoresOf(results, grades, evidence) {
  const found = [...new Set(results.map(({ path }) => path))].map((path) => grades.get(path) ?? 0);
  const recallAt = (rank) => found.slice(0, rank).filter((grade) => grade > 0).length / grades.size;
  const words = results.flatMap(({ text }) => text.match(/\S+/g) ?? []);
  const shown = [...words.join(" ")].slice(0, EVIDENCE_CHARACTERS).join("");
  return {
    "nDCG@10": discounted(found) / discounted([...grades.values()].sort((a, b) => b - a)),
    "R@5": recallAt(5),
    "R@10": recallAt(10),
    ...(evidence?.length && { evidence: evidence.filter((turn) => shown.includes(turn)).length / evidence.length }),
  };
}

/** Scores a page of material: the share of the points that have one of their quotes on it. */
export function materialScoresOf({ results, match }, { kind, points }) {
  if (kind === "absent") return { silent: Number(match !== "clear") };
  let left = PAGE_CHARACTERS;
  const page = results.map(({ text }) => {
    const shown = [...text].slice(0, left);
    left -= shown.length;
    return shown.join("");
  });
  const isCovered = ({ passages }) => passages.some(({ quote }) => page.some((text) => text.includes(quote)));
  const share = points.filter(isCovered).length / points.length;
  return { points: share, [kind]: share };
}
