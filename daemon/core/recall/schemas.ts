import * as z from "zod";
import { LANGUAGES } from "../i18n.js";
import { LIMITS } from "../limits.js";
import { asIssue, fieldMessages } from "../schema-issues.js";
import { displayText, oneOf, strings, words } from "../schemas.js";
import { KINDS } from "../vault/layout.js";
import { ROUTES } from "./routes.js";

const day = z.iso.date(asIssue(fieldMessages.notDate()));

export const recallRequest = z.strictObject({
  query: words,
  /** Whether the query is a piece of writing and not a question. By default its length decides. */
  draft: z.boolean().optional(),
  limit: z
    .int(asIssue(fieldMessages.notWholeNumberUpTo({ max: LIMITS.results })))
    .min(1)
    .max(LIMITS.results)
    .optional(),
  routes: z.array(oneOf(ROUTES)).min(1).optional(),
  /** Notes, or folders, to leave out. */
  exclude: strings.optional(),
  kinds: z.array(oneOf(KINDS)).optional(),
  folders: strings.optional(),
  tags: strings.optional(),
  since: day.optional(),
  until: day.optional(),
  /** Has the connected language model reword the points and judge the passages. */
  deep: z.boolean().optional(),
  /** The language of the reasons and notices. */
  language: oneOf(LANGUAGES).optional(),
});

export const recallResult = z.object({
  path: z.string(),
  kind: z.enum(KINDS),
  heading: z.string(),
  startLine: z.int(),
  endLine: z.int(),
  text: z.string(),
  date: z.string(),
  score: z.number(),
  why: z.array(z.object({ route: z.enum(ROUTES), detail: z.string() })),
  /** For a draft, the point that the passage serves, as an index into `points`. */
  point: z.int().optional(),
  /** For a PDF, the passage's page, counted from 1. Its lines are counted within that page's text. */
  page: z.int().optional(),
  /** How the passage bears on its point or question, as the model judged it in a deep search. */
  stance: z.enum(["supporting", "opposing", "example"]).optional(),
});

const match = z.enum(["clear", "loose", "none"]);

const point = z.object({
  text: z.string(),
  /** Lines of the draft as it was sent, counted from 1. */
  startLine: z.int(),
  endLine: z.int(),
  /** It is "none" if the vault has nothing for the point. A low `limit` can leave other points without a result too. */
  match,
});

export const recallReply = z.object({
  results: z.array(recallResult),
  match,
  /** For a draft, its points in the order in which it makes them. */
  points: z.array(point).optional(),
  /** What was searched for, if that is not the whole query. The notices say the same, and name any filters. */
  subject: z.string().optional(),
  notices: z.array(displayText),
});

export type DraftPoint = z.infer<typeof point>;
export type RecallReply = z.infer<typeof recallReply>;
export type RecallRequest = z.infer<typeof recallRequest>;
export type RecallResult = z.infer<typeof recallResult>;
