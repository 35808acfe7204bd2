import { topicKey } from "../../../core/capture/topic-names.js";
import type { Result } from "../../../core/errors.js";
import { type DisplayText, type Message, sentences } from "../../../core/i18n.js";
import { withLinkedFrom } from "../../../core/links/linked-from.js";
import { topicName } from "../../../core/memory/remember.js";
import type { ChangeReply } from "../../../core/schemas.js";
import { addressKey } from "../../../core/text/address.js";
import { type TypedAddress, typedAddresses } from "../../../core/text/typed-addresses.js";
import type { VaultView } from "../../../kernel/vault-view.js";
import type { CaptureReply } from "../../vault/api.js";
import { captureChange, type CaptureInput, filingFor } from "../../vault/index.js";
import type { FeedsDeps } from "../deps.js";
import { keptArticles, thoughtsHolding } from "../digest/digests.js";
import { articleMessages } from "../messages.js";
import type { WebDeps } from "../web/web.js";

type ThoughtDeps = Pick<FeedsDeps, "index" | "history" | "writes">;

/** Captures text that holds web addresses, and keeps their pages. An agent's capture never comes here, so it fetches nothing. */
export async function captureWithPages(
  deps: ThoughtDeps & WebDeps & Pick<FeedsDeps, "warnings">,
  openView: () => Promise<VaultView>,
  input: CaptureInput,
): Promise<CaptureReply | undefined> {
  const { text, topic } = input;
  const { addresses, comment } = typedAddresses(text);
  if (addresses.length === 0) return undefined;
  const view = await openView();
  const { keepTyped } = await import("./keep-page.js");
  const saveThought = () => keepThought(deps, view, input, comment, addresses);
  // The comment is saved before anything is fetched, so that no failure, wait or interruption can lose it.
  let thought = comment === "" ? undefined : await saveThought();
  const pages: Result<ChangeReply>[] = [];
  for (const address of addresses) pages.push(await keepTyped(deps, view, address, topic && topicName(topic)));
  if (pages.some(({ ok }) => !ok)) thought ??= await saveThought();
  return combined(thought, pages, comment === "" ? articleMessages.onlyAddressKept : articleMessages.pageNotKept);
}

/** The user retries a page by capturing the same text again, so that must not make a second thought. */
async function keepThought(
  { index, history, writes }: ThoughtDeps,
  view: VaultView,
  { text, topic }: CaptureInput,
  comment: string,
  addresses: TypedAddress[],
): Promise<ChangeReply> {
  for (const path of await thoughtsHolding(index, addresses[0]!.written)) {
    const note = withLinkedFrom((await view.overlay().readable(path)) ?? "", [], true);
    const isInPlace = topic === undefined || topicKey(view.layout.topicOf(path) ?? "") === topicKey(topicName(topic));
    if (!isInPlace || !note.trimEnd().endsWith(`\n---\n${text.trimEnd()}`)) continue;
    const [latest] = await history.log(1, path);
    return {
      change: latest?.id ?? "",
      state: "unchanged",
      message: articleMessages.alreadyCaptured({ path }),
      paths: [],
    };
  }
  // Only the comment chooses the topic, because the words in an address say little about its subject.
  const filing = await filingFor(index, comment, topic);
  const articles = await keptArticles(index);
  const kept = addresses.flatMap(({ readings }) =>
    readings.flatMap(({ href }) => articles.get(addressKey(href))?.path ?? []),
  );
  const mentions = [...new Set([...filing.mentions, ...kept])];
  return writes.submit(captureChange, { text, filing: { ...filing, mentions } });
}

/** The reply stands for the first change that was made, and its message names any others. */
function combined(
  thought: ChangeReply | undefined,
  pages: Result<ChangeReply>[],
  failed: (params: { problem: DisplayText }) => Message,
): CaptureReply {
  const replies = [thought ?? [], pages.flatMap((page) => (page.ok ? page.value : []))].flat();
  const main = replies.find(({ state }) => state !== "unchanged") ?? replies[0]!;
  const problems = pages.flatMap((page) => (page.ok ? [] : failed({ problem: page.reason })));
  const messages = replies.flatMap((reply) => [
    reply.message,
    reply !== main && reply.state !== "unchanged" && articleMessages.changeId({ id: reply.change }),
  ]);
  return {
    ...main,
    ...(problems.length > 0 && { pageNotKept: true }),
    message: sentences(...problems, ...messages),
    paths: [...new Set(replies.flatMap(({ paths }) => paths))],
  };
}
