import PQueue from "p-queue";
import { detailOf, NotewellError, type Result } from "../../../core/errors.js";
import { proseOf } from "../../../core/notes/plain-text.js";
import { addressKey } from "../../../core/text/address.js";
import { readingLength } from "../../../core/text/script.js";
import type { VaultPath } from "../../../core/vault/paths.js";
import type { VaultView } from "../../../kernel/vault-view.js";
import { saveArticle } from "../articles/save-article.js";
import type { FeedsDeps } from "../deps.js";
import { keptArticles } from "../digest/digests.js";
import type { Article } from "../item.js";
import { sourceMessages } from "../messages.js";
import type { KeepOptions, Source } from "../service.js";
import { Web, type WebDeps } from "../web/web.js";
import { abstractsOf, paperAt } from "./arxiv.js";

const PAGES_AT_ONCE = 4;
/** A page that is shorter than this is a login wall or a notice about cookies. */
const MIN_LENGTH = 200;

export function keepSources(
  deps: WebDeps & Pick<FeedsDeps, "index" | "writes">,
  view: VaultView,
  sources: Source[],
  options: KeepOptions,
): Promise<Result<VaultPath>[]> {
  const keptAt = async (address: string) => (await keptArticles(deps.index)).get(addressKey(address))?.path;
  const saving = new PQueue({ concurrency: 1 });
  const save = async (address: string, article: Article) => {
    deps.stopping.throwIfAborted();
    // Another command may have kept it meanwhile.
    const existing = await keptAt(address);
    if (existing) return existing;
    const { reply } = await saveArticle(deps, view, article, { address, ...options });
    const path = await keptAt(address);
    if (!path) throw new NotewellError("unavailable", reply.message);
    return path;
  };

  return Web.use(deps, async (web) => {
    const known = await keptArticles(deps.index);
    const unread = sources.filter(({ address, article }) => !article && !known.has(addressKey(address)));
    const papers = unread.flatMap(({ address }) => paperAt(address) ?? []);
    // If the API fails, a paper's own page is read like any other.
    const abstracts = await abstractsOf(deps, web, papers).catch(() => []);
    const keep = async ({ address, article }: Source) => {
      const paper = abstracts.find((each) => addressKey(each.address) === addressKey(address));
      let path = known.get(addressKey(address))?.path;
      if (path === undefined) {
        const read = article ?? paper?.article ?? (await readPage(web, address));
        path = await saving.add(() => save(paper?.address ?? address, read));
      }
      const isClosed = (await view.exposure.keptFromRemote([path])).size > 0 || view.policy.isPrivate(path);
      if (isClosed) throw new NotewellError("forbidden", sourceMessages.closedCopy());
      return path;
    };
    const results = await new PQueue({ concurrency: PAGES_AT_ONCE }).addAll(
      sources.map(
        (source) => () =>
          keep(source).then(
            (value): Result<VaultPath> => ({ ok: true, value }),
            (error: unknown): Result<VaultPath> => ({ ok: false, reason: detailOf(error) }),
          ),
      ),
    );
    deps.stopping.throwIfAborted();
    return results;
  });
}

/** A stranger chose the address, so it may never be a private one. */
async function readPage(web: Web, address: string): Promise<Article> {
  const article = await web.readArticle(address, false);
  if (readingLength(proseOf(article.markdown)) < MIN_LENGTH) {
    throw new NotewellError("invalid", sourceMessages.tooShort());
  }
  return article;
}
