import type { Output } from "../../daemon/features/api.js";
import { titleOf } from "../recall/passage.js";
import type { SyncDeps } from "../sync/conflict.js";
import { drawRunner } from "../sync/sync-state.js";
import { badge, button, linkButton } from "../ui/controls.js";
import { drawInPages } from "../ui/long-list.js";
import { notify, notifyOfMessage } from "../ui/notices.js";
import { definePage } from "../ui/page-loader.js";
import { t } from "../words/index.js";
import { canFetch, drawSubscriptions } from "./subscriptions.js";

type Item = Output<"feed/digest">["items"][number];

const words = t.feeds;

/** The latest digest, above the feeds that it is made from. */
export function feedsPage(deps: SyncDeps) {
  const { client, drafts } = deps;
  return definePage({
    fetch: async () => ({
      list: await client.call("feed/list", {}),
      digest: await client.call("feed/digest", {}),
      runner: (await client.call("status", {})).sync.runner,
    }),
    draw(el, { list, digest: { path, items }, runner }, { refresh }) {
      const hasFeeds = list.feeds.length > 0;
      const head = el.createDiv("notewell-row");
      if (path) {
        linkButton(head.createEl("h2", "notewell-grow"), titleOf(path), (event) => drafts.openBeside(path, {}, event));
      } else head.createEl("p", { text: hasFeeds ? words.noDigest : words.intro, cls: "notewell-grow" });
      if (hasFeeds && canFetch(client)) {
        button(head, words.run, async () => {
          const { items: found, worth, notices } = await client.call("feed/run", {});
          notify(words.ran(found, worth));
          notices.forEach(notifyOfMessage);
          await refresh();
        });
      }
      if (path) {
        if (items.length === 0) el.createEl("p", { text: words.nothingWorth, cls: "notewell-muted" });
        const rows = el.createDiv("notewell-offers");
        drawInPages(rows, items, 20, (item) => drawItem(rows, item, () => keep(deps, path, item).then(refresh)));
      }
      el.createEl("h2", { text: t.settings.feeds.name });
      drawSubscriptions(client, el.createDiv(), list, refresh);
      if (hasFeeds && canFetch(client) && !runner.isThisDevice) {
        el.createEl("p", { text: words.byRunner, cls: "notewell-facts" });
        drawRunner(client, el, runner);
      }
    },
  });
}

/** A stranger wrote the item, so it is shown as plain text. */
function drawItem(list: HTMLElement, { title, address, feed, summary, isTicked }: Item, onKeep: () => unknown): void {
  const row = list.createDiv("notewell-change");
  const content = row.createDiv("notewell-grow");
  content.createEl("a", { text: title, href: address, attr: { target: "_blank", rel: "noopener noreferrer" } });
  content.createDiv({ text: feed, cls: "notewell-facts" });
  if (summary) content.createDiv({ text: summary, cls: "notewell-muted" });
  if (isTicked) badge(row, words.kept, "good");
  else button(row, words.keep, onKeep).setAttribute("aria-label", words.keepItem(title));
}

/** Ticks the item in the digest, as the user could by hand. The device that runs the schedules then saves its page. */
async function keep({ app, unsaved }: SyncDeps, path: string, { address }: Item): Promise<void> {
  const file = app.vault.getFileByPath(path);
  if (!file) throw new Error(t.common.gone(path));
  await unsaved.save([path]);
  let isTicked = false;
  await app.vault.process(file, (text) =>
    text.replace(/^([-*+] \[) (\] .*)$/gm, (line, start: string, rest: string) => {
      if (isTicked || !rest.includes(`](${address})`)) return line;
      isTicked = true;
      return `${start}x${rest}`;
    }),
  );
  notify(isTicked ? words.willKeep : words.itemGone);
}
