import type { Catalog } from "../../index/catalog.js";
import { cleanText } from "../../text/lines.js";
import type { EmbeddedQuery } from "../by-meaning.js";
import { Distinct } from "../distinct.js";
import type { Filters } from "../filters.js";
import { recallMessages } from "../messages.js";
import { bodyOf } from "../query.js";
import { DEFAULT_LIMIT, LOOSE_LIMIT, resultFor } from "../results.js";
import { ROUTES } from "../routes.js";
import type { RecallReply, RecallRequest } from "../schemas.js";
import { choosePassages } from "./choose.js";
import type { Material } from "./claims.js";
import { probesOf } from "./probes.js";
import { reasonsFor } from "./reasons.js";
import { placesByValue, scorePassages } from "./score.js";
import { bearsOnClaim, overallSupport, supportOf } from "./support.js";

/** By default a draft gets two passages a point, up to this many. */
const MAX_DEFAULT_LIMIT = 12;
/** Each claim offers this many passages more than its share, since some are copies or go to another claim. */
const SPARE = 20;

/** The passages that a writer could use for each point of a draft. A request for material is a draft of one point. */
export async function recallMaterial(
  catalog: Catalog,
  request: RecallRequest,
  material: Material,
  asked: Filters,
  embedded?: EmbeddedQuery,
): Promise<RecallReply> {
  const { routes = [...ROUTES], language = "en", draft: isDraft = false } = request;
  const { points, claims } = material;
  const draft = bodyOf(cleanText(request.query));
  const { probes, filters } = await probesOf(catalog, material, asked, {
    draft: isDraft ? draft : "",
    routes,
    embedded,
  });
  const wanted = request.limit ?? Math.max(DEFAULT_LIMIT, Math.min(2 * points.length, MAX_DEFAULT_LIMIT));
  const depth = Math.ceil(wanted / points.length);
  const scored = scorePassages(catalog, probes, filters, { depth, followsLinks: routes.includes("links") });

  const offers = scored.claims
    .flatMap(({ scores }, claim) =>
      placesByValue(scores)
        .slice(0, depth + SPARE)
        .map((place, rank) => ({
          candidate: scored.candidates[place]!,
          place,
          rank,
          claim,
          point: claims[claim]!.point,
          score: scores[place]!,
        })),
    )
    .filter((offer) => bearsOnClaim(offer, scored));
  const supportOfPoint = supportOf(offers, scored, points.length, isDraft);
  const match = overallSupport(supportOfPoint);
  const isLoose = match === "loose" && !isDraft;
  // What the draft already quotes is no news.
  const distinct = new Distinct();
  if (isDraft) distinct.admit(draft);
  const limit = request.limit ?? (isLoose && probes.vectors ? LOOSE_LIMIT : wanted);
  const chosen = await choosePassages(
    offers.filter(({ point }) => supportOfPoint[point] !== "none"),
    {
      limit,
      claimCounts: points.map((_, at) => claims.filter(({ point }) => point === at).length),
      isClear: supportOfPoint.map((support) => support === "clear"),
      distinct,
    },
  );
  // If the page has room left, a point with no passage had only copies, or passages that suit another point better.
  const isEmptyHanded = (at: number) =>
    chosen.length < limit && supportOfPoint[at] === "loose" && !chosen.some(({ point }) => point === at);
  const results = chosen.map((choice, rank) => {
    const why = reasonsFor(choice, scored, claims[choice.claim]!.text, { isDraft, language });
    return {
      ...resultFor(choice.candidate.note, choice.passage, 1 / (1 + rank / 10), why, filters.until),
      ...(isDraft && { point: choice.point }),
    };
  });
  return {
    results,
    match: results.length > 0 ? match : "none",
    ...(isDraft && {
      points: points.map((point, at) => ({ ...point, match: isEmptyHanded(at) ? "none" : supportOfPoint[at]! })),
    }),
    notices: isLoose && results.length > 0 ? [recallMessages.loose()] : [],
  };
}
