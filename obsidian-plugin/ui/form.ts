import { isComposingKey } from "../editor/input-method.js";
import { button } from "./controls.js";
import { errorText, onTheSpot } from "./ways.js";

interface FieldOptions {
  type?: "text" | "password" | "url" | "number" | "time";
  value?: string | undefined;
  placeholder?: string;
  hint?: string;
}

/** Fields with a row of buttons below them. Enter presses the first button, and a failure is shown beside it. */
export class Form {
  readonly el: HTMLElement;
  private row: HTMLElement | undefined;
  private problem: HTMLElement | undefined;

  constructor(
    parent: HTMLElement,
    private readonly rowClass = "notewell-row notewell-offers",
  ) {
    this.el = parent.createDiv("notewell-form");
    this.el.addEventListener("keydown", (event) => {
      const isInField = (event.target as Element).matches("input:not([type=checkbox])");
      if (event.key === "Enter" && isInField && !isComposingKey(event)) this.row?.querySelector("button")?.click();
    });
  }

  /** `name` lets a page keep the focus and the typed text when it is drawn again. */
  field(name: string, label: string, options: FieldOptions = {}, parent = this.el): HTMLInputElement {
    const { type = "text", value = "", placeholder = "", hint } = options;
    const el = parent.createEl("label", { text: label, cls: "notewell-field" });
    // A phone's keyboard would otherwise capitalise and correct an address or a key.
    const attr = { name, value, step: "any", autocapitalize: "off", autocomplete: "off", spellcheck: "false" };
    const input = el.createEl("input", { type, placeholder, attr });
    if (type === "time") input.removeAttribute("step");
    if (hint) el.createSpan({ text: hint, cls: "notewell-facts" });
    return input;
  }

  select(name: string, label: string, options: [value: string, text: string][], value = ""): HTMLSelectElement {
    const el = this.el.createEl("label", { text: label, cls: "notewell-field" });
    const select = el.createEl("select", { cls: "dropdown", attr: { name } });
    for (const [each, text] of options) {
      select.createEl("option", { text, attr: { value: each, selected: each === value || null } });
    }
    return select;
  }

  button(label: string, work: () => unknown, cls = ""): HTMLButtonElement {
    const problem = (this.problem ??= this.el.createEl("p", { cls: "notewell-problem", attr: { role: "alert" } }));
    const run = async () => {
      problem.empty();
      try {
        await work();
      } catch (error) {
        if (!problem.isConnected) throw error;
        problem.setText(onTheSpot(errorText(error)));
        this.row?.scrollIntoView({ block: "nearest" });
      }
    };
    return button((this.row ??= this.el.createDiv(this.rowClass)), label, run, cls);
  }

  /** Drops what was typed, once it has been saved. */
  reset(): void {
    for (const input of this.el.querySelectorAll("input")) input.value = input.defaultValue;
  }
}

export function checkbox(
  parent: HTMLElement,
  name: string,
  { label, hint }: { label: string; hint?: string | undefined },
  isChecked: boolean,
): HTMLInputElement {
  const el = parent.createEl("label", "notewell-check");
  const box = el.createEl("input", { type: "checkbox", attr: { name, checked: isChecked || null } });
  const words = el.createDiv({ text: label, cls: "notewell-grow" });
  if (hint) words.createDiv({ text: hint, cls: "notewell-facts" });
  return box;
}

type Control = HTMLInputElement | HTMLSelectElement | HTMLDetailsElement;

/** Draws `el` again without losing what the user has typed, chosen, opened or focused in its named controls. */
export function keepingInput(el: HTMLElement, draw: () => void): void {
  const named = () => new Map((el.findAll("[name]") as Control[]).map((each) => [each.getAttribute("name"), each]));
  const [before, focused] = [named(), el.doc.activeElement];
  draw();
  for (const [name, control] of named()) {
    const old = before.get(name);
    if (!old) continue;
    if ("open" in old) (control as HTMLDetailsElement).open ||= old.open;
    else if ("options" in old) {
      const select = control as HTMLSelectElement;
      if ([...select.options].some(({ value }) => value === old.value) && select.value !== old.value) {
        select.value = old.value;
        select.dispatchEvent(new Event("change"));
      }
    } else if (old.type !== "checkbox" && old.value !== old.defaultValue) {
      (control as HTMLInputElement).value = old.value;
    }
    if (old === focused) control.focus({ preventScroll: true });
  }
}
