import { expect, test } from "vitest";
import { atOnce } from "../../../daemon/core/slices.js";
import { itemsOfDigest } from "../../../daemon/features/feeds/digest/digest.js";
import { groupStories } from "../../../daemon/features/feeds/digest/stories.js";
import { vaultWith } from "../../support/vault.js";
import { following, tick, titlesIn } from "../../support/web.js";
import { DIFFERENT, itemOf, SAME } from "./story-pairs.js";

const storiesIn = (...items) => atOnce(groupStories(items)).length;
const fed = (written) => ({ title: itemOf(written, "").title, summary: itemOf(written, "").summary });

test.each(SAME)("one story: %s", (first, second) => {
  expect(storiesIn(itemOf(first, "a"), itemOf(second, "b"))).toBe(1);
});

test.each(DIFFERENT)("two stories: %s", (first, second) => {
  expect(storiesIn(itemOf(first, "a"), itemOf(second, "b"))).toBe(2);
});

test("a version that ends in .0 is a release like any other", () => {
  const titled = (title, feed) => ({ ...itemOf(SAME[0][0], feed), title, summary: "Kilnlog draws firing curves." });
  const released = titled("Kilnlog 3.0 released", "a");

  expect(storiesIn(released, titled("Announcing Kilnlog 3.0", "b"))).toBe(1);
  expect(storiesIn(released, titled("Announcing Kilnlog 4.0", "b"))).toBe(2);
});

test("items of one feed and site, or weeks apart, are not one story", () => {
  const [first, second] = SAME[2];

  expect(storiesIn(itemOf(first, "a"), itemOf(second, "a"))).toBe(2);
  expect(storiesIn({ ...itemOf(first, "a"), date: "2031-04-01" }, { ...itemOf(second, "b"), date: "2031-05-01" })).toBe(
    2,
  );
});

test("a story's write-ups share one entry, and any of them can be kept", async () => {
  const vault = await vaultWith({
    "Harbour bridge.md": "A cargo ship that lost power struck a pier of the harbour bridge.\n",
  });
  await following(vault, [fed(SAME[2][0]), fed(SAME[3][0])], "Town");
  await following(vault, [fed(SAME[2][1]), fed(SAME[3][1])], "Port");

  const { digest, items, worth } = await vault["feed/run"]({});

  expect({ items, worth }).toEqual({ items: 4, worth: 1 });
  expect(vault.read(digest)).toMatch(
    /4 new items, 1 worth[^]*\[\[Harbour bridge\]\]\n\t- \[ \] \[[^]*2 more\n> - .*\n> {3}- /,
  );
  const [lead, other, folded, otherFolded] = itemsOfDigest(vault.read(digest));
  expect([other.sameStoryAs, folded.sameStoryAs, otherFolded.sameStoryAs]).toEqual([
    lead.address,
    undefined,
    folded.address,
  ]);

  await tick(vault, digest, other.title);
  const { kept } = await vault["feed/run"]({});

  expect(kept).toHaveLength(1);
  expect(vault.read(kept[0])).toContain(`source: ${other.address}`);
  expect(vault.read(kept[0])).toContain("[[Harbour bridge]]");
});

test("what the user has clipped is not offered, at its own address or at another", async () => {
  const ASH = "Wood ash settles on the pots during a long firing, and melts into a green glaze.";
  const clip = (property, text = "Notes.") => `---\n${property}\n---\n${text}\n`;
  const vault = await vaultWith({
    "Slip.md": clip('URL: "https://www.pots.example/slip/?utm_source=mail&ref=letter"').replaceAll("\n", "\r\n"),
    "剪藏/泥.md": clip("来源:\n  - '[原文](https://pots.example/clay/amp)'"),
    "Ash.md": clip("title: Ash glaze | Pots Weekly\nsource: https://pots.example/ash", ASH),
    "Links.md": clip("source: https://pots.example/links-1\ndate: 2031-04-27", ASH),
    "Firing.md": clip("source: https://pots.example/firing", "Gas kilns want a damper."),
    "Mention.md": clip("see: https://pots.example/cones", "https://pots.example/cones"),
  });
  await following(vault, [
    { title: "On slip", link: "http://pots.example/slip?utm_medium=rss" },
    { title: "On clay", link: "https://pots.example/clay" },
    { title: "Ash glaze", link: "https://mirror.example/p/81", summary: ASH },
    { title: "Links", link: "https://pots.example/links-2", summary: ASH },
    {
      title: "Firing",
      link: "https://work.example/firing",
      summary: "How to let an employee go kindly, and what the law asks of a manager.",
    },
    { title: "On cones", link: "https://pots.example/cones" },
  ]);

  const { digest } = await vault["feed/run"]({});

  expect(titlesIn(vault.read(digest)).sort()).toEqual(["Firing", "Links", "On cones"]);
});
