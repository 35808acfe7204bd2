import type { Output } from "../../daemon/features/api.js";
import type { ListedMemory } from "../../daemon/features/vault/api.js";
import { Debouncer } from "../platform/timing.js";
import { linkButton, showState } from "../ui/controls.js";
import type { Page } from "../ui/page-loader.js";
import { t } from "../words/index.js";
import { drawMemory, type MemoryDeps } from "./memory-row.js";

/** A list of up to this many is drawn whole. In a longer one the projects share them, and each has at least a few. */
const PAGE = 50;
const FEW = 3;
const TYPING_MS = 120;

const folded = (text: string) => text.normalize("NFKC").toLowerCase();

/** The memories by project, newest first, with a search over their words and evidence. */
export class MemoriesPage implements Page<Output<"memory/list">> {
  private el!: HTMLElement;
  private tools: { search: HTMLInputElement; scope: HTMLSelectElement } | undefined;
  private memories: { memory: ListedMemory; words: string }[] = [];
  /** The first is "", which stands for the memories that hold everywhere. */
  private projects: string[] = [];
  private readonly limits = new Map<string, number>();
  private refresh = () => Promise.resolve();

  constructor(private readonly deps: MemoryDeps) {}

  fetch(): Promise<Output<"memory/list">> {
    return this.deps.client.call("memory/list", {});
  }

  readonly draw: Page<Output<"memory/list">>["draw"] = (el, { memories }, { refresh }) => {
    [this.el, this.refresh] = [el, refresh];
    this.memories = memories
      .map((memory) => {
        const { text, project = "", evidence } = memory;
        return { memory, words: folded([text, project, ...evidence.map(({ quote }) => quote)].join("\n")) };
      })
      .reverse()
      .sort((a, b) => b.memory.date.localeCompare(a.memory.date));
    const names = new Set(["", ...memories.map(({ project = "" }) => project)]);
    this.projects = [...names].sort((a, b) => a.localeCompare(b));
    this.drawTools();
    this.drawList();
  };

  /** They stand above the page and outlive its redraws, so that a new memory does not interrupt typing. */
  private drawTools(): void {
    if (!this.tools) {
      const row = createDiv("notewell-row notewell-memory-tools");
      this.el.before(row);
      const { search: label, scope } = t.memories;
      this.tools = {
        search: row.createEl("input", { type: "search", placeholder: label, attr: { "aria-label": label } }),
        scope: row.createEl("select", { cls: "dropdown", attr: { "aria-label": scope } }),
      };
      const search = new Debouncer(TYPING_MS, () => {
        this.limits.clear();
        this.drawList();
      });
      row.addEventListener("input", () => search.schedule());
    }
    const { scope } = this.tools;
    const chosen = scope.value;
    scope.empty();
    scope.createEl("option", { text: t.memories.all, value: "all" });
    for (const name of this.projects) {
      scope.createEl("option", { text: name || t.memories.everywhere, value: `in ${name}` }).selected =
        chosen === `in ${name}`;
    }
  }

  private drawList(): void {
    const { el, projects } = this;
    const { search, scope } = this.tools!;
    const terms = folded(search.value).split(/\s+/);
    const found = this.memories
      .filter(({ memory }) => ["all", `in ${memory.project ?? ""}`].includes(scope.value))
      .filter(({ words }) => terms.every((term) => words.includes(term)))
      .map(({ memory }) => memory);
    el.empty();
    if (this.memories.length === 0) return showState(el, { icon: "brain", text: t.journey.empty });
    if (found.length === 0) return showState(el, { icon: "search", text: t.memories.noMatch });

    const groups = projects
      .map((name) => ({ name, held: found.filter(({ project = "" }) => project === name) }))
      .filter(({ held }) => held.length > 0);
    const first = found.length > PAGE ? Math.max(FEW, Math.floor(PAGE / groups.length)) : PAGE;
    for (const { name, held } of groups) {
      const section = el.createEl("section");
      const title = section.createEl("h3", { text: name || t.memories.everywhere });
      title.createSpan({ text: ` ${held.length}`, cls: "notewell-muted" });
      this.drawRows(section, name, held, 0, this.limits.get(name) ?? first);
    }
  }

  private drawRows(section: HTMLElement, name: string, held: ListedMemory[], from: number, to: number): void {
    for (const memory of held.slice(from, to)) drawMemory(this.deps, section, memory, this.projects, this.refresh);
    if (held.length <= to) return;
    const more = linkButton(section, t.common.showRest(held.length - to), () => {
      const last = more.previousElementSibling;
      more.remove();
      this.limits.set(name, to + PAGE);
      this.drawRows(section, name, held, to, to + PAGE);
      last?.nextElementSibling?.querySelector("button")?.focus();
    });
  }
}
