import { type Extension, StateEffect } from "@codemirror/state";
import { type EditorView, layer, type LayerMarker, ViewPlugin, type ViewUpdate } from "@codemirror/view";
import { type App, editorInfoField, MarkdownView, type TFile } from "obsidian";
import { readingLength } from "../../daemon/core/text/script.js";
import { Client } from "../client/client.js";
import { DraftTracker } from "../editor/draft-tracker.js";
import { Preferences } from "../platform/preferences.js";
import { Debouncer, idle } from "../platform/timing.js";
import { onPress } from "../ui/controls.js";
import { t } from "../words/index.js";
import type { Dismissals } from "./dismissals.js";
import { recallInPanel } from "./panel.js";
import { paragraphsOf } from "./paragraphs.js";
import { requestFor } from "./subject.js";

interface MarksDeps {
  app: App;
  client: Client;
  dismissals: Dismissals;
  drafts: DraftTracker;
  preferences: Preferences;
}

const RESCAN_DELAY_MS = 1200;
const MIN_PARAGRAPH_LENGTH = 60;
const MAX_CACHED = 500;

const marksChanged = StateEffect.define();

/** Finds the visible paragraphs for which the vault holds strong material that the note does not link to yet. */
class MarkFinder {
  marked: { at: number; text: string }[] = [];
  private readonly cache = new Map<string, boolean>();
  private readonly rescan = new Debouncer(RESCAN_DELAY_MS, () => this.scan().catch(() => undefined));
  private readonly stops: (() => void)[];
  private generation = 0;

  constructor(
    private readonly deps: MarksDeps,
    private readonly view: EditorView,
  ) {
    const { client, dismissals, preferences, drafts } = deps;
    const forget = () => {
      this.cache.clear();
      this.rescan.schedule();
    };
    this.stops = [
      client.events.on("indexChanged", forget),
      client.events.on("filesChanged", (paths) => [...paths].some((path) => path !== this.file?.path) && forget()),
      dismissals.events.on("changed", (owner) => owner === this.file?.path && forget()),
      preferences.events.on("changed", () => this.rescan.schedule()),
      drafts.events.on("moved", () => this.rescan.schedule()),
    ];
    this.rescan.schedule();
  }

  get file(): TFile | undefined {
    // A table cell or a canvas card has an editor of its own, with no margin to mark.
    const info = this.view.state.field(editorInfoField, false);
    return (info instanceof MarkdownView && !this.view.dom.closest(".cm-content") && info.file) || undefined;
  }

  update({ docChanged, viewportChanged, changes }: ViewUpdate): void {
    if (docChanged) {
      this.generation++;
      this.marked = this.marked
        .filter(({ at }) => changes.touchesRange(at, at + 1) !== "cover")
        .map(({ at, text }) => ({ at: changes.mapPos(at), text }));
    }
    if (docChanged || viewportChanged) this.rescan.schedule();
  }

  destroy(): void {
    this.generation++;
    this.rescan.cancel();
    for (const stop of this.stops) stop();
  }

  private async scan(): Promise<void> {
    const { view, file } = this;
    const { app, preferences, drafts } = this.deps;
    const generation = ++this.generation;
    const marked: MarkFinder["marked"] = [];
    if (file && preferences.values.marks && view.inView) {
      const { doc } = view.state;
      const first = doc.lineAt(view.viewport.from).number - 1;
      const last = doc.lineAt(view.viewport.to).number - 1;
      const exclude = [file.path, ...Object.keys(app.metadataCache.resolvedLinks[file.path] ?? {})].sort();
      for (const { start, end, text } of paragraphsOf(doc.toJSON(), last)) {
        if (end <= first || start > last || readingLength(text) < MIN_PARAGRAPH_LENGTH) continue;
        if (await this.hasMaterial(text, exclude)) marked.push({ at: doc.line(start + 1).from, text });
        if (generation !== this.generation) return;
      }
    }
    if (drafts.isComposing || marked.length + this.marked.length === 0) return;
    this.marked = marked;
    view.dispatch({ effects: marksChanged.of(null) });
  }

  private async hasMaterial(text: string, exclude: string[]): Promise<boolean> {
    const key = [text, ...exclude].join("\0");
    if (this.cache.size > MAX_CACHED) this.cache.clear();
    if (!this.cache.has(key)) this.cache.set(key, await this.hasClearMatch(text, exclude));
    return this.cache.get(key) ?? false;
  }

  private async hasClearMatch(text: string, exclude: string[]): Promise<boolean> {
    const { client, dismissals } = this.deps;
    await idle();
    const request = { ...requestFor({ type: "paragraph", text }), exclude, limit: 1 };
    const { match, results } = await client.call("recall", request);
    const [best] = results;
    if (match !== "clear" || !best) return false;
    // A match is as clear as its best passage, so only a search without a dismissed one can tell about the rest.
    return !dismissals.has(this.file?.path, best) || this.hasClearMatch(text, [...exclude, best.path]);
  }
}

class Mark implements LayerMarker {
  constructor(
    private readonly box: { left: number; top: number; height: number },
    private readonly text: string,
    private readonly press: (text: string) => unknown,
  ) {}

  eq(other: Mark): boolean {
    return other.text === this.text && JSON.stringify(other.box) === JSON.stringify(this.box);
  }

  draw(): HTMLElement {
    const el = createDiv({ cls: "notewell-mark", attr: { "aria-label": t.recall.mark } });
    el.setCssProps(Object.fromEntries(Object.entries(this.box).map(([name, pixels]) => [`--${name}`, `${pixels}px`])));
    el.addEventListener("mousedown", (event) => event.preventDefault());
    return onPress(el, () => this.press(this.text));
  }
}

/** The marks are drawn in a layer over the margin and not in the text, where they could break an input method's word. */
export function marksExtension(deps: MarksDeps): Extension {
  const finder = ViewPlugin.define((view) => new MarkFinder(deps, view));
  const markers = (view: EditorView) => {
    const { marked = [], file } = view.plugin(finder) ?? {};
    if (marked.length === 0) return [];
    const { scrollDOM, contentDOM } = view;
    const origin = scrollDOM.getBoundingClientRect();
    const left = contentDOM.getBoundingClientRect().right - origin.left + scrollDOM.scrollLeft;
    const press = (text: string) => recallInPanel(deps.app, { type: "paragraph", text, file });
    return marked.flatMap(({ at, text }) => {
      const line = view.coordsAtPos(at);
      const box = line && { left, top: line.top - origin.top + scrollDOM.scrollTop, height: line.bottom - line.top };
      return box ? new Mark(box, text, press) : [];
    });
  };
  const update = ({ docChanged, viewportChanged, transactions }: ViewUpdate) =>
    docChanged || viewportChanged || transactions.some(({ effects }) => effects.some((each) => each.is(marksChanged)));
  return [finder, layer({ above: true, markers, update })];
}
