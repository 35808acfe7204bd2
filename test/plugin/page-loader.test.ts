// @vitest-environment jsdom
import { createNanoEvents } from "nanoevents";
import { setup } from "obsidian-test-mocks/setup";
import { expect, test } from "vitest";
import { PageLoader } from "../../obsidian-plugin/ui/page-loader.js";

setup();

test("a page is drawn although the status is reported again during every fetch", async () => {
  const [events, el, fetches] = [createNanoEvents(), document.createElement("div"), []];
  const page = {
    refreshesOn: "statusChanged",
    fetch: () => new Promise((resolve) => fetches.push(resolve)),
    draw: (into, text) => into.setText(text),
  };
  new PageLoader({ events }, el, page).load();
  events.emit("statusChanged");

  for (const text of ["Fetching notes", "In sync"]) {
    const answer = fetches.at(-1);
    events.emit("statusChanged");
    answer(text);
    await expect.poll(() => el.textContent).toBe(text);
  }
});
