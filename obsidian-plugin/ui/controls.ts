import { Notice, Platform, setIcon } from "obsidian";
import { t } from "../words/index.js";
import { errorText, inPluginWords, type Way, wayAction, wayIn, wayOutOf } from "./ways.js";

export type Action = (event: MouseEvent) => unknown;

export type NoticeAction = [label: string, run: () => unknown];

const FAILURE_MS = 10_000;
/** A phone may report a double tap as two single taps. */
export const DOUBLE_TAP_MS = 350;

/** Runs what the user asked for, and tells them if it fails. */
export async function attempt(work: () => unknown): Promise<void> {
  try {
    await work();
  } catch (error) {
    const way = wayOutOf(error);
    showNotice(errorText(error), way ? [wayAction(way)] : [], FAILURE_MS);
  }
}

export function showNotice(text: string, offers: NoticeAction[], ms: number | undefined): Notice {
  const message = createFragment();
  message.createDiv({ text });
  const row = offers.length > 0 ? message.createDiv("notewell-row notewell-offers") : message;
  for (const [label, run] of offers) {
    button(row, label, () => {
      notice.hide();
      return run();
    });
  }
  const notice = new Notice(message, ms);
  return notice;
}

/**
 * A double click counts once, even if its second click hits a button that has just replaced the first. Presses are
 * ignored while the action runs. The button is not disabled, because that would take away the keyboard focus.
 */
export function onPress<Target extends HTMLElement>(el: Target, action: Action): Target {
  let lastTap = -Infinity;
  // This stops the second press from taking the focus back from wherever the first sent it.
  el.addEventListener("mousedown", (event) => event.detail > 1 && event.preventDefault());
  el.addEventListener("click", (event) => {
    event.preventDefault();
    event.stopPropagation();
    const isDouble = event.detail > 1 || (Platform.isMobile && event.timeStamp - lastTap < DOUBLE_TAP_MS);
    if (isDouble || el.getAttribute("aria-busy")) return;
    lastTap = event.timeStamp;
    el.setAttribute("aria-busy", "true");
    void attempt(() => action(event)).finally(() => el.removeAttribute("aria-busy"));
  });
  return el;
}

export function button(parent: Node, text: string, action: Action, cls = ""): HTMLButtonElement {
  return onPress(parent.createEl("button", { text, cls, attr: { type: "button" } }), action);
}

export function linkButton(parent: Node, text: string, action: Action): HTMLButtonElement {
  return button(parent, text, action, "notewell-link");
}

export function iconButton(parent: Node, icon: string, label: string, action: Action): HTMLButtonElement {
  const el = button(parent, "", action, "clickable-icon");
  el.setAttribute("aria-label", label);
  setIcon(el, icon);
  return el;
}

export function setPressed(el: HTMLElement, isPressed: boolean): void {
  el.toggleClass("is-active", isPressed);
  el.setAttribute("aria-pressed", String(isPressed));
}

export function badge(parent: Node, text: string, tone: "plain" | "accent" | "good" | "warning" | "bad" = "plain") {
  return parent.createSpan({ text, cls: ["notewell-badge", `mod-${tone}`] });
}

/** Shows an empty, loading or failed state, with an optional button for the next step. */
export function showState(
  parent: HTMLElement,
  { icon, text, action }: { icon: string; text: string; action?: [label: string, run: Action] },
): void {
  parent.empty();
  const el = parent.createDiv({ cls: "notewell-state", attr: { role: "status" } });
  setIcon(el.createDiv({ cls: ["notewell-state-icon", `mod-${icon}`] }), icon);
  el.createEl("p", { text });
  if (action) button(el, ...action);
}

/** Shows why something failed, with the way to mend it and a button to try again. */
export function showFailure(parent: HTMLElement, error: unknown, retry: Action, text = errorText(error)): void {
  const way = wayOutOf(error);
  const isSetUp = way !== "setUp";
  showState(parent, { icon: isSetUp ? "circle-alert" : "sparkles", text, ...(way && { action: wayAction(way) }) });
  if (isSetUp) button(parent.firstElementChild!, t.common.retry, retry);
}

/** Writes one of the engine's messages, or our own, followed by a link to where the user can act on it. */
export function explain(el: HTMLElement, message: string, way: Way | undefined = wayIn(message)): void {
  el.appendText(inPluginWords(message));
  if (!way) return;
  el.appendText(" ");
  linkButton(el, ...wayAction(way));
}
