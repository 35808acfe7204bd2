import { Component } from "obsidian";
import type { RecallResult } from "../../daemon/core/recall/schemas.js";
import { Slices } from "../../daemon/core/slices.js";
import { pause } from "../platform/timing.js";
import { keepInPlace } from "../ui/keep-in-place.js";
import { Card, type CardDeps, type Dismiss } from "./card.js";
import { keyOf, type Passage, passageOf } from "./passage.js";

/** Leave out `dismiss` where results cannot be dismissed. */
export type CreateCardList = (parent: HTMLElement, dismiss?: Dismiss) => CardList;

/** Shows results as cards. New cards are rendered off screen, and then shown all at once. */
export class CardList extends Component {
  readonly el: HTMLElement;
  private cards = new Map<string, Card>();
  private generation = 0;

  constructor(
    private readonly deps: CardDeps,
    parent: HTMLElement,
    private readonly dismiss?: Dismiss,
  ) {
    super();
    this.el = parent.createDiv({ cls: "notewell-cards", attr: { role: "list" } });
    this.el.addEventListener("keydown", (event) => this.handleKey(event));
    this.el.addEventListener("focusin", ({ targetNode }) =>
      this.setTabStop(this.inOrder().find((el) => el.contains(targetNode))),
    );
  }

  get size(): number {
    return this.cards.size;
  }

  get hasFocus(): boolean {
    return this.el.contains(this.el.doc.activeElement);
  }

  override onunload(): void {
    this.generation++;
  }

  /**
   * Shows the results, and any other rows between them. `alongside` runs in the same moment, to change what is around
   * the list. Returns false, leaving all as it was, if a later call has replaced this one or `isWanted` turns false.
   */
  async show(rows: (RecallResult | HTMLElement)[], isWanted = () => true, alongside = () => {}): Promise<boolean> {
    const generation = ++this.generation;
    const isCurrent = () => generation === this.generation && isWanted();
    const slices = new Slices(pause);
    const next = new Map<string, { card: Card; passage: Passage }>();
    const made: Card[] = [];
    const elements: HTMLElement[] = [];
    for (const row of rows) {
      if ("tagName" in row) {
        elements.push(row);
        continue;
      }
      const passage = await passageOf(this.deps.app, row);
      if (!isCurrent()) break;
      // The key includes the Markdown, because the same words render differently once a footnote or link address
      // changes.
      const key = keyOf(row) + passage?.markdown;
      if (!passage || next.has(key)) continue;
      let card = this.cards.get(key);
      if (!card) {
        made.push((card = this.addChild(new Card(this.deps, passage, this.dismiss))));
        await card.render();
      }
      next.set(key, { card, passage });
      elements.push(card.el);
      if (slices.isDue) await slices.pause();
    }
    if (isCurrent()) this.swapIn(next, elements, alongside);
    else for (const card of made) this.removeChild(card);
    return isCurrent();
  }

  focus(at = 0): void {
    const cards = this.inOrder();
    cards[Math.max(0, Math.min(at, cards.length - 1))]?.focus();
  }

  private swapIn(
    next: Map<string, { card: Card; passage: Passage }>,
    rows: HTMLElement[],
    alongside: () => void,
  ): void {
    const [focused, focusedAt] = [this.hasFocus && (this.el.doc.activeElement as HTMLElement), this.placeOfFocus()];
    const before = [...this.el.children] as HTMLElement[];
    keepInPlace(this.el.closest(".notewell-results"), before, () => {
      for (const [key, card] of this.cards) if (!next.has(key)) this.removeChild(card);
      for (const row of before) if (!rows.includes(row)) row.remove();
      this.cards = new Map([...next].map(([key, { card }]) => [key, card]));
      for (const { card, passage } of next.values()) card.update(passage);
      rows.forEach(
        (row, at) => this.el.children[at] === row || this.el.insertBefore(row, this.el.children[at] ?? null),
      );
      alongside();
    });
    this.setTabStop(this.inOrder().find((el) => focused && el.contains(focused)) ?? this.inOrder()[0]);
    if (focused && focused.isConnected) focused.focus({ preventScroll: true });
    else if (focused) this.focus(Math.ceil(focusedAt));
  }

  /** Tab goes through one card and then leaves the list. The arrows move between cards. */
  private setTabStop(current: HTMLElement | undefined): void {
    for (const card of current ? this.inOrder() : []) {
      for (const el of [card, ...card.findAll("button, a")]) el.tabIndex = card === current ? 0 : -1;
    }
  }

  private handleKey(event: KeyboardEvent): void {
    const at = this.placeOfFocus();
    const target = { ArrowDown: Math.floor(at + 1), ArrowUp: Math.ceil(at - 1), Home: 0, End: this.size }[event.key];
    if (target === undefined) return;
    event.preventDefault();
    this.focus(target);
  }

  private inOrder(): HTMLElement[] {
    return [...this.cards.values()].map(({ el }) => el);
  }

  /** The index of the card that has the focus. A row between two cards is halfway between their indexes. */
  private placeOfFocus(): number {
    const rows = [...this.el.children];
    const at = rows.findIndex((row) => row.contains(row.doc.activeElement));
    const isCard = (row: Element | undefined) => row?.hasClass("notewell-card");
    return rows.slice(0, Math.max(0, at)).filter(isCard).length - (isCard(rows[at]) ? 0 : 0.5);
  }
}
