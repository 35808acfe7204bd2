import type { Catalog } from "../../index/catalog.js";
import { cleanText } from "../../text/lines.js";
import { readingLength } from "../../text/script.js";
import { filtersOf } from "../filters.js";
import { claimsOf, type Material } from "../material/claims.js";
import { type Outline, outlineOf } from "../material/points.js";
import { openingsOf, sectionsOf } from "../query.js";
import type { RecallRequest } from "../schemas.js";
import { askingIn } from "./asking.js";
import { flagsIn } from "./flags.js";
import { type Operator, operatorsIn } from "./operators.js";
import { type Period, periodIn } from "./period.js";
import { type Place, placeIn } from "./place.js";

/** A longer query is a piece of writing, in which operators and dates are plain text. */
export const MAX_QUESTION_LENGTH = 250;
/** A request for material may tell a little about the piece, and so be longer than a question. */
const MAX_REQUEST_LENGTH = 400;

/** A request as it was understood. It is plain data, so it stays valid while the index changes. */
export interface Search {
  request: RecallRequest;
  /** What is searched for: the query without its operators, its place and the asking around it. */
  subject: string;
  /** True if the subject was found inside a request, such as "what do I have on…". */
  isRequest: boolean;
  /** Set if the user wants passages to write with. Otherwise they want an answer, or related notes. */
  material?: Material;
  operators: Operator[];
  place?: Place | undefined;
  period?: Period | undefined;
}

export async function understand(catalog: Catalog, request: RecallRequest, today: Date): Promise<Search> {
  const query = cleanText(request.query);
  const plain: Search = { request, subject: query, isRequest: false, operators: [] };
  if (request.draft) return { ...plain, material: withClaims(outlineOf(query)) };
  const length = readingLength(query);
  const isRequest = length <= MAX_REQUEST_LENGTH && !query.trim().includes("\n") && askingIn(query)?.wantsMaterial;
  if (length > MAX_QUESTION_LENGTH && !isRequest) return plain;

  const { admits } = filtersOf(request, catalog);
  const flags = await flagsIn(catalog, query, admits);
  // In "an article about "team decisions"", the quotes only mark the subject.
  const isPlainText = ({ field, isNegated, value }: Operator) =>
    field === "text" && (isNegated ? flags.includes(value) : isRequest === true);
  const { operators, rest } = operatorsIn(query, isPlainText);
  const place = placeIn(rest, catalog, admits);
  const dated = place?.rest ?? rest;
  const period = request.since || request.until ? undefined : periodOf(dated, today);
  const asking = askingIn(period?.rest ?? dated);
  const subject = asking?.subject.replace(/^["“「]([^"“”「」]+)["”」]$/, "$1") ?? dated;
  const points = [{ text: subject, startLine: 1, endLine: 1 }];
  return {
    request,
    subject,
    isRequest: asking !== undefined,
    ...(asking?.wantsMaterial && { material: { context: "", points, claims: [{ text: subject, point: 0 }] } }),
    operators,
    place,
    period,
  };
}

const withClaims = (outline: Outline) => ({ ...outline, claims: claimsOf(outline.points) });

/** In "I'm writing about my trip last spring", the date belongs to the subject and says nothing about when a note was made. */
function periodOf(query: string, today: Date): Period | undefined {
  const period = periodIn(query, today);
  const clause = period && query.split(/[,.;?!，。；？！]/).find((each) => each.includes(period.words));
  return clause && /\b(?:writing|drafting|preparing|planning)\b|[写发]一?[篇期]|[想要在]写/i.test(clause)
    ? undefined
    : period;
}

/** The texts whose vectors `recall` needs, in order. For material, those are the claims and then the context. */
export function textsToEmbed({ subject, material }: Search): string[] {
  if (!material) return subject === "" ? [] : sectionsOf(subject);
  return openingsOf([...material.claims.map(({ text }) => text), ...(material.context ? [material.context] : [])]);
}
