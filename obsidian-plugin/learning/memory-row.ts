import { type App, SuggestModal } from "obsidian";
import type { Rendered } from "../../daemon/core/i18n.js";
import type { ChangeReply } from "../../daemon/core/schemas.js";
import type { ListedMemory } from "../../daemon/features/vault/api.js";
import type { Client } from "../client/client.js";
import type { DraftTracker } from "../editor/draft-tracker.js";
import type { UnsavedNotes } from "../editor/unsaved-notes.js";
import type { DeviceMap } from "../platform/device-map.js";
import { titleOf } from "../recall/passage.js";
import { attempt, iconButton, linkButton } from "../ui/controls.js";
import { notify, notifyOfChange } from "../ui/notices.js";
import { TextDialog } from "../ui/text-dialog.js";
import { t } from "../words/index.js";
import { drawEvidence } from "./evidence.js";

export interface MemoryDeps {
  app: App;
  client: Client;
  drafts: DraftTracker;
  unsaved: UnsavedNotes;
  unsent: DeviceMap<string>;
}

/** Draws one memory with its evidence, and the buttons that edit, move and forget it. */
export function drawMemory(
  { app, client, drafts, unsaved, unsent }: MemoryDeps,
  parent: HTMLElement,
  memory: ListedMemory,
  projects: string[],
  refresh: () => Promise<void>,
): void {
  const { id, text, path, line, date, origin, evidence, project = "" } = memory;
  const row = parent.createDiv("notewell-memory");
  row.createDiv({ text, cls: "notewell-literal" });
  drawEvidence(row, drafts, evidence, text);
  const foot = row.createDiv("notewell-memory-foot");
  const facts = foot.createDiv("notewell-row notewell-facts notewell-grow");
  const about = [date, evidence.length === 0 && originText(origin), project === "" && titleOf(path)];
  linkButton(facts, about.filter(Boolean).join(" · "), (event) => drafts.openBeside(path, { line: line - 1 }, event));

  const change = async (done: string, send: () => Promise<Rendered<ChangeReply>>) => {
    await unsaved.save([path]);
    notifyOfChange(client, await send(), done);
    void refresh();
  };
  const words = t.memories;
  const actions = foot.createDiv("notewell-actions");
  iconButton(actions, "pencil", words.edit, () =>
    new TextDialog(app, unsent, {
      key: `memory ${id}`,
      title: words.editTitle,
      hint: words.editHint,
      placeholder: "",
      submit: t.common.save,
      initial: text,
      send: (typed) => change(t.common.saved, () => client.call("memory/edit", { id, text: typed })),
    }).open(),
  );
  iconButton(actions, "folder-input", words.move, () => {
    const others = projects.filter((name) => name !== project);
    if (others.length === 0) return notify(words.noProjects);
    const move = (to: string) =>
      change(words.moved(to || words.everywhere), () => client.call("memory/move", { id, ...(to && { project: to }) }));
    return new ProjectPicker(app, others, move).open();
  });
  iconButton(actions, "trash-2", words.forget, () => change(words.forgotten, () => client.call("forget", { id })));
}

/** Words the source of a memory that cites no turn. A link is shown by its label. */
function originText(origin: string | undefined): string {
  if (origin === undefined) return t.memories.byHand;
  return t.commitText(origin.replace(/\[\[([^\]|]*)[^\]]*\]\]|\[([^\]]*)\]\([^)]*\)/g, "$1$2"));
}

class ProjectPicker extends SuggestModal<string> {
  constructor(
    app: App,
    private readonly projects: string[],
    private readonly onChoose: (project: string) => unknown,
  ) {
    super(app);
    this.setPlaceholder(t.memories.moveTo);
    this.emptyStateText = t.memories.noSuchProject;
  }

  getSuggestions(query: string): string[] {
    const wanted = query.trim().toLowerCase();
    return this.projects.filter((name) => (name || t.memories.everywhere).toLowerCase().includes(wanted));
  }

  renderSuggestion(name: string, el: HTMLElement): void {
    el.setText(name || t.memories.everywhere);
  }

  onChooseSuggestion(name: string): void {
    void attempt(() => this.onChoose(name));
  }
}
