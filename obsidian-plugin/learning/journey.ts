import type { Output } from "../../daemon/features/api.js";
import { formatDateTime } from "../../daemon/core/notes/dates.js";
import { Client } from "../client/client.js";
import { DraftTracker, type Gesture } from "../editor/draft-tracker.js";
import { linkButton, showState } from "../ui/controls.js";
import type { Page } from "../ui/page-loader.js";
import { drawInPages } from "../ui/long-list.js";
import { t } from "../words/index.js";
import { drawGraph } from "./graph.js";
import type { JourneyNode } from "./graph-layout.js";

export function journeyPage({ client, drafts }: { client: Client; drafts: DraftTracker }): Page<Output<"journey">> {
  const open = ({ id, kind, path }: JourneyNode, gesture: Gesture) => {
    // A memory with no id of its own is named by its line.
    const line = id.startsWith(`${path}:`) ? Number(id.slice(path.length + 1)) - 1 : undefined;
    return drafts.openBeside(
      path,
      kind !== "memory" ? {} : line === undefined ? { subpath: `#^${id}` } : { line },
      gesture,
    );
  };
  return {
    fetch: () => client.call("journey", {}),
    draw(el, journey) {
      const { nodes, timeline } = journey;
      if (nodes.length + timeline.length === 0) return showState(el, { icon: "route", text: t.journey.empty });
      const repeated = nodes.filter(({ repeats }) => repeats).sort((a, b) => b.repeats! - a.repeats!);
      if (repeated.length > 0) el.createEl("h3", { text: t.journey.repeated });
      for (const node of repeated) {
        linkButton(el.createDiv(), `${node.repeats}× ${node.label}`, (event) => open(node, event));
      }
      if (nodes.length > 0) drawGraph(el.createDiv(), journey, open);
      if (timeline.length === 0) return;
      el.createEl("h3", { text: t.journey.timeline });
      const list = el.createDiv("notewell-timeline");
      const byId = new Map(nodes.map((node) => [node.id, node]));
      drawInPages(list, [...timeline].reverse(), 40, ({ date, summary, node: id }) => {
        const node = byId.get(id ?? "");
        const step = list.createDiv(`notewell-step mod-compact mod-${node?.kind ?? "gone"}`);
        step.createDiv({ text: formatDateTime(date), cls: "notewell-facts" });
        if (node) linkButton(step, t.commitText(summary), (event) => open(node, event));
        else step.createDiv({ text: t.commitText(summary), cls: "notewell-muted" });
      });
    },
  };
}
