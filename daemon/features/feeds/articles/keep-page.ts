import { topicAmong, topicsOf } from "../../../core/capture/topic-names.js";
import { detailOf, type Result } from "../../../core/errors.js";
import { type DisplayText, sentences } from "../../../core/i18n.js";
import type { ChangeReply } from "../../../core/schemas.js";
import { addressKey, withoutTracking } from "../../../core/text/address.js";
import type { TypedAddress } from "../../../core/text/typed-addresses.js";
import type { VaultPath } from "../../../core/vault/paths.js";
import { isPrivate } from "../../../core/vault/private-folders.js";
import type { NoteIndex } from "../../../kernel/ports/note-index.js";
import type { RunReport } from "../../../kernel/run-report.js";
import { requireRunning } from "../../../kernel/stopping.js";
import type { VaultView } from "../../../kernel/vault-view.js";
import { feedChange } from "../changes.js";
import type { FeedsDeps } from "../deps.js";
import { keptArticles, thoughtsHolding } from "../digest/digests.js";
import { articleMessages } from "../messages.js";
import { FetchFailure } from "../web/fetch.js";
import { Web, type WebDeps } from "../web/web.js";
import { lacksPage } from "./page-missing.js";
import { saveArticle } from "./save-article.js";
import { type UnreadPage, UnreadPages } from "./unread-pages.js";

type PageDeps = Pick<FeedsDeps, "index" | "history" | "writes">;
type RetryingDeps = PageDeps & WebDeps & Pick<FeedsDeps, "warnings">;

async function keptAt(index: NoteIndex, view: VaultView, address: string) {
  const path = (await keptArticles(index)).get(addressKey(address))?.path;
  return path === undefined ? undefined : { path, isWhole: !lacksPage((await view.overlay().readable(path)) ?? "") };
}

/** Keeps a page, or adds it to the note that was kept without it. It throws if the page cannot be read. */
async function keepPage(
  deps: PageDeps,
  view: VaultView,
  web: Web,
  page: UnreadPage,
  url = page.address,
): Promise<ChangeReply> {
  const { index, history, writes } = deps;
  const { address, written, topic } = page;
  // A ticked address can arrive by sync, so only a typed one may be private.
  const isTrusted = written !== undefined && web.trusted.some((each) => each.startsWith(`${new URL(address).origin}/`));
  const article = (await keptAt(index, view, address))?.isWhole ? undefined : await web.readArticle(url, isTrusted);
  // Another command may have kept it meanwhile.
  const existing = await keptAt(index, view, address);
  if (existing && (existing.isWhole || !article)) {
    const [latest] = await history.log(1, existing.path);
    const message = sentences(
      articleMessages.alreadyKept({ path: existing.path }),
      topic && articleMessages.moveToRefile(),
    );
    return { change: latest?.id ?? "", state: "unchanged", message, paths: [] };
  }
  if (!article) return keepPage(deps, view, web, page, url);
  if (existing) {
    const { markdown, author, published } = article;
    return writes.submit(feedChange, {
      asked: { command: "complete", path: existing.path, markdown, author, published },
    });
  }
  const thoughts = written === undefined ? [] : await thoughtsHolding(index, written);
  const comments = thoughts.filter((path) => !isPrivate(view.settings, path));
  const topicOfThought = thoughts.map((path) => view.layout.topicOf(path)).find(Boolean);
  return (await saveArticle(deps, view, article, { address, topic: topic ?? topicOfThought, comments })).reply;
}

/** Keeps the page at an address that the user captured. The reason for a failure also says what happens next. */
export function keepTyped(deps: RetryingDeps, view: VaultView, typed: TypedAddress, topic: string | undefined) {
  const unread = new UnreadPages(deps);
  return Web.use(deps, async (web): Promise<Result<ChangeReply>> => {
    let reason: DisplayText = "";
    for (const url of typed.readings) {
      const page = { address: withoutTracking(url), written: typed.written, topic };
      // A try by the user resets the count of retries.
      unread.forget(page.address);
      try {
        const value = await keepPage(deps, view, web, page, url.href);
        deps.warnings.clearSaved(page.address);
        return { ok: true, value };
      } catch (error) {
        const cause = detailOf(error);
        if (unread.retryLater(page, error)) return { ok: false, reason: articleMessages.willRetry({ cause }) };
        reason ||= articleMessages.captureAgain({ cause });
        if (!(error instanceof FetchFailure) || error.status !== 404) break;
      }
    }
    return { ok: false, reason };
  });
}

/** The note that a page was wanted for may have been deleted or undone since, and must not come back. */
async function isStillWanted(index: NoteIndex, view: VaultView, { address, written }: UnreadPage): Promise<boolean> {
  const existing = await keptAt(index, view, address);
  if (existing) return !existing.isWhole;
  return written !== undefined && (await thoughtsHolding(index, written)).length > 0;
}

/** Retries the pages that failed temporarily, and returns the notes that now hold them. */
export async function keepUnreadPages(deps: RetryingDeps, view: VaultView, report: RunReport): Promise<VaultPath[]> {
  const { index, warnings, stopping } = deps;
  const unread = new UnreadPages(deps);
  if (unread.due(report).length === 0) return [];
  return Web.useExclusively(deps, async (web) => {
    const paths: VaultPath[] = [];
    for (const page of unread.due(report)) {
      const { address } = page;
      try {
        if (await isStillWanted(index, view, page)) {
          // The topic may have been renamed or merged since. The page then follows its thought.
          const topics = topicsOf(
            view.layout,
            (await index.ownNotes(view.layout.topics)).map(({ path }) => path),
          );
          await keepPage(deps, view, web, { ...page, topic: page.topic && topicAmong(topics, page.topic) });
          const kept = await keptAt(index, view, address);
          if (kept) paths.push(kept.path);
        }
        unread.forget(address);
      } catch (error) {
        requireRunning(stopping);
        const problem = articleMessages.stillNotKept({ address, cause: detailOf(error) });
        report.addNotice(problem);
        if (!unread.retryLater(page, error)) {
          warnings.save(address, sentences(problem, articleMessages.captureToRetry()));
        }
      }
    }
    return paths;
  });
}
