import { type App, Modal, type TFile } from "obsidian";
import { readProperties, writeProperties } from "../../daemon/core/notes/properties.js";
import { requireNoKey } from "../../daemon/core/safety/typed-keys.js";
import { headingFor } from "../../daemon/core/skills/sections.js";
import type { Client } from "../client/client.js";
import type { DraftTracker } from "../editor/draft-tracker.js";
import { Exposure } from "../platform/exposure.js";
import { Form } from "../ui/form.js";
import { goTo } from "../ui/ways.js";
import { t } from "../words/index.js";

const words = t.writeSkill;

/** The Agent Skills format allows lower-case words with hyphens between them, up to 64 characters. */
const skillName = (typed: string) =>
  [
    ...(
      typed
        .normalize("NFKC")
        .toLowerCase()
        .match(/[\p{Ll}\p{Lo}\p{N}]+/gu) ?? []
    ).join("-"),
  ]
    .slice(0, 64)
    .join("")
    .replace(/-$/, "");

function withoutProperties(text: string): string {
  const lines = text.split("\n");
  return lines.slice(readProperties(lines).lineCount).join("\n").trim();
}

/** With no model to write a skill, this starts one from the user's own words and opens it for editing. */
export class WriteSkillDialog extends Modal {
  constructor(
    app: App,
    private readonly deps: { client: Client; drafts: DraftTracker; showPrompt: () => void },
    private readonly note: TFile,
    private readonly text: string,
  ) {
    super(app);
  }

  override async onOpen(): Promise<void> {
    const { contentEl, note } = this;
    this.setTitle(t.run.learnTitle(note.basename));
    this.modalEl.addClass("notewell-dialog");
    // Agents load every skill and git sends it, so the words and name of a closed note stay out of one.
    const exposure = await Exposure.read(this.app.vault);
    const isClosed = exposure.isPrivate(note.path) || (await exposure.isKeptFromRemote(note.path));
    contentEl.createEl("p", { text: isClosed ? words.fromTemplate : words.fromNote });
    const form = new Form(contentEl, "modal-button-container");
    const name = form.field("name", words.name, { value: isClosed ? "" : skillName(note.basename) });
    const when = form.field("when", words.when, { placeholder: words.whenExample });
    when.maxLength = 1000;
    const create = () =>
      this.create(skillName(name.value), when.value.trim(), isClosed ? "" : withoutProperties(this.text));
    const leave = (next: () => void) => () => {
      this.close();
      next();
    };
    form.button(words.create, create, "mod-cta");
    form.button(
      t.ways.model,
      leave(() => goTo("model")),
    );
    if (!isClosed) form.button(words.prompt, leave(this.deps.showPrompt));
    (isClosed ? name : when).focus();
  }

  override onClose(): void {
    this.contentEl.empty();
  }

  private async create(name: string, description: string, steps: string): Promise<void> {
    const { client, drafts } = this.deps;
    const { vault } = this.app;
    const missing = [!name && words.name, !description && words.when].flatMap((label) => label || []);
    if (missing.length > 0) throw new Error(t.run.fillIn(missing));
    requireNoKey(steps, description);
    const folder = `${client.layout.skills}/${name}`;
    const { skills } = await client.call("skill/list", {});
    if (skills.some((skill) => skill.name === name) || (await vault.adapter.exists(folder))) {
      throw new Error(words.exists(name));
    }
    const sections = [
      [headingFor("when", description), description],
      [headingFor("steps", description), steps || "1. "],
      [headingFor("pitfalls", description), "- "],
      [headingFor("verify", description), "- "],
    ];
    await vault.createFolder(folder);
    const text = `${writeProperties({ name, description })}\n${sections.flat().join("\n\n")}\n`;
    const { path } = await vault.create(`${folder}/SKILL.md`, text);
    this.close();
    await drafts.openBeside(path);
  }
}
