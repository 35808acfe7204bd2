import { NotewellError } from "../../../core/errors.js";
import { decodeDeclared } from "../../../core/text/encodings.js";
import type { Article, Feed, FeedItem } from "../item.js";
import { webMessages } from "../messages.js";
import type { Fetched } from "../web/fetch.js";
import { markdownOf, readArticle } from "./article.js";
import { authorsOf } from "./byline.js";
import { htmlOfText } from "./html.js";
import { readFeed, readOpml, type WholeItem, wholeItem, wholeItems } from "./parse-feed.js";
import { isPage, type Page, readPage } from "./parse-page.js";

type Source = Pick<Fetched, "address" | "type" | "bytes">;

/** A stray byte or two is no reason to lose an article. More than this means that the encoding is wrong. */
const MAX_LOST_CHARACTERS = 3;

const articleOf = ({ address, title, summary, html, authors = [], date }: WholeItem) => ({
  address,
  title,
  summary,
  markdown: markdownOf(html, address),
  author: authorsOf(authors),
  published: date,
});

/** The functions that the parser's thread offers. */
export const JOBS = {
  listing({ address, type, bytes }: Source): Feed | Page {
    const text = decodeDeclared(bytes, type);
    return isPage(text) ? readPage(text, address) : readFeed(text, address);
  },
  article({ address, type, bytes }: Source): Article {
    if (!/^$|html|^text\/(?:plain|markdown)/i.test(type)) {
      throw new NotewellError("invalid", webMessages.notPage({ type: type.split(";")[0]! }));
    }
    const text = decodeDeclared(bytes, type);
    const article = readArticle(isPage(text) || /html/i.test(type) ? text : htmlOfText(text), address);
    const isGarbled = (article.markdown.match(/\uFFFD/g)?.length ?? 0) > MAX_LOST_CHARACTERS;
    if (isGarbled) throw new NotewellError("invalid", webMessages.unknownEncoding());
    return article;
  },
  itemOfFeed({ address, type, bytes, item }: Source & { item: Pick<FeedItem, "address" | "title"> }) {
    const found = wholeItem(decodeDeclared(bytes, type), address, item);
    return found && articleOf(found);
  },
  /** Every item with its whole text, for a feed as short as a page of search results. */
  articlesOfFeed: ({ address, type, bytes }: Source) => wholeItems(decodeDeclared(bytes, type), address).map(articleOf),
  opml: (bytes: Uint8Array) => readOpml(decodeDeclared(bytes, "", "strict")),
};
export type Jobs = typeof JOBS;
