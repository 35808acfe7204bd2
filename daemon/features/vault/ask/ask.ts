import { NotewellError } from "../../../core/errors.js";
import { type DisplayText, render } from "../../../core/i18n.js";
import { noticesFor } from "../../../core/recall/results.js";
import type { RecallRequest } from "../../../core/recall/schemas.js";
import { readingLength } from "../../../core/text/script.js";
import { clippingNotice } from "../../../kernel/model/material.js";
import type { VaultView } from "../../../kernel/vault-view.js";
import type { AskReply, AskRequest } from "../api.js";
import { type ModelDeps, openModel } from "../model/open-model.js";
import { sendable } from "../model/private-words.js";
import { type Omitting, recallForOthers, recallOpenNotes, runRecall, withoutLooseNotice } from "../recall.js";
import { answerFrom, MAX } from "./answer.js";
import { asksInChinese } from "./language.js";
import { askMessages } from "./messages.js";

/** How many passages the model reads by default and at most, and how many are listed if it finds no answer. */
const PASSAGES = { read: 12, max: 40, nearest: 3 };
/** A longer question may be pasted, so it is compared with the private notes. That is too slow to do for every one. */
const MAX_TYPED_LENGTH = 100;

const searchFor = ({ question, ...filters }: AskRequest): RecallRequest => ({
  ...filters,
  query: question,
  draft: false,
});

const forModel = (search: RecallRequest) => ({
  ...search,
  limit: Math.min(search.limit ?? PASSAGES.read, PASSAGES.max),
});

/** Answers the user. The sources are the notes' own words, although the model read them with private parts masked. */
export async function ask(deps: ModelDeps, request: AskRequest): Promise<AskReply> {
  const search = searchFor(request);
  const inLanguage = (text: DisplayText) =>
    render(text, asksInChinese(request.question) ? "zh" : (request.language ?? "en"));
  const opened = await openModel(deps);
  if (!opened) {
    const { results, notices } = await runRecall(deps, search);
    const answer = inLanguage(results.length > 0 ? askMessages.noModel() : askMessages.noModelNoSources());
    return { state: "no-model", answer, sources: results, notices };
  }

  const { model, view } = opened;
  const question =
    readingLength(request.question) > MAX_TYPED_LENGTH
      ? await sendable(deps.index, view, request.question)
      : { text: view.policy.mask(request.question) };
  if ("privateNote" in question) {
    throw new NotewellError("forbidden", askMessages.privateQuestion({ path: question.privateNote }));
  }
  const hasPrivateMatch = await matchesPrivate(deps, view, search);
  const found = await recallOpenNotes(deps, view, forModel(search));
  const shown = found.passages.map((passage) => passage.shown);
  const { text, cited, dropped } = await answerFrom(model, question.text, shown);

  const own = found.passages.map((passage) => passage.own);
  const notices = [
    dropped > 0 && (text === "" ? askMessages.allDropped() : askMessages.someDropped({ count: dropped })),
    hasPrivateMatch && askMessages.privateMatches(),
    clippingNotice(askMessages.theQuestion(), question.text, MAX.ofQuestion),
  ].flatMap((notice) => notice || []);
  return {
    state: text === "" ? "nothing" : "answered",
    answer: text || inLanguage(hasPrivateMatch ? askMessages.nothingOpen() : askMessages.nothing()),
    sources: text === "" ? own.slice(0, PASSAGES.nearest) : cited.map((at) => own[at]!),
    notices: [...withoutLooseNotice(found.notices), ...noticesFor(search, notices)],
  };
}

/** Without this, "the vault does not say" would mislead a user whose answer is in a private note. */
async function matchesPrivate(deps: ModelDeps, view: VaultView, search: RecallRequest): Promise<boolean> {
  if (view.policy.hidesNothing) return false;
  const { results } = await deps.index.recall({ ...search, limit: PASSAGES.nearest });
  return results.some(({ path }) => view.policy.isPrivate(path));
}

/**
 * Answers an agent, or gives it the passages if no model is connected. Nothing in the reply depends on what private
 * notes say, so the agent cannot learn even that one matches.
 */
export async function askForOthers(deps: ModelDeps, view: VaultView, request: AskRequest, omit?: Omitting) {
  const opened = await openModel(deps);
  const search = searchFor(request);
  const found = await recallForOthers(deps, view, opened ? forModel(search) : search, omit);
  const answer = opened && (await answerFrom(opened.model, view.policy.mask(request.question), found.results));
  return { ...found, answer };
}
