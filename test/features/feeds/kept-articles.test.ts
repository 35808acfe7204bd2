import fc from "fast-check";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { keptArticles } from "../../../daemon/features/feeds/digest/digests.js";
import { addressKey } from "../../../daemon/core/text/address.js";
import { asDestination } from "../../../daemon/core/safety/literal.js";
import { joined } from "../../support/generators.js";

test("a kept article is known by its address, whatever that holds", async () => {
  for (const path of fc.sample(joined(["a", "/", "(b)", "'", '"', " ", "%", ":", "#", "?q=1", "茶"], "", 6), 300)) {
    const address = new URL(`https://example.com/x${path}`).href;
    const text = stringify({ title: "source: http://other.example", source: asDestination(address) }, { lineWidth: 0 });
    const note = { isUntrusted: true, passages: [{ values: [], text }] };
    const kept = await keptArticles({ untrustedNotes: async () => [note], note: async () => note });
    expect([...kept.keys()]).toEqual([addressKey(asDestination(address))]);
  }
});
