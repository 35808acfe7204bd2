import type { DraftTracker } from "../editor/draft-tracker.js";
import type { PointHeading } from "./point-heading.js";
import { placesOf, pointAt } from "./point-places.js";
import type { Shown } from "./sections.js";
import type { Subject } from "./subject.js";

/** Keeps the panel's points and the draft's cursor in step. */
export class PointFollower {
  private subject: Subject | undefined;
  private headings: PointHeading[] = [];
  private current: PointHeading | undefined;

  constructor(private readonly drafts: DraftTracker) {}

  watch({ subject, sections }: Shown): void {
    this.subject = subject;
    this.headings = sections.flatMap(({ group, heading }) => (group.point ? heading : []));
  }

  /**
   * Marks the point at the cursor. The panel scrolls only when that becomes another point, so the user can read
   * elsewhere in it while they type.
   */
  follow(mayScroll: boolean): void {
    const draft = this.drafts.draft();
    // A hidden panel cannot scroll, so it catches up when it is shown.
    if (this.headings[0]?.el.isShown() === false) return;
    const isOurs = draft && draft.file === this.subject?.file && this.headings.length > 0;
    const places = isOurs && draft.getMode() === "source" && this.placesIn(draft.editor.getValue());
    const current = places ? this.headings[pointAt(places, draft.editor.getCursor())] : undefined;
    if (current && current !== this.current && mayScroll) reveal(current);
    this.mark(current);
  }

  /** Puts the cursor at the end of a point, where a quote for it would go. */
  async goTo(heading: PointHeading): Promise<void> {
    const { drafts } = this;
    const file = this.subject?.file;
    if (!file) return;
    const open = () => [drafts.draft(), ...drafts.openNotes()].find((view) => view?.file === file);
    if (!open()) await drafts.openBeside(file.path);
    const draft = open();
    const place = draft && this.placesIn(draft.editor.getValue())[this.headings.indexOf(heading)];
    if (!place) return;
    drafts.setDraft(draft);
    drafts.returnTo(draft);
    if (draft.getMode() === "source") {
      draft.editor.setCursor(place.to);
      draft.editor.scrollIntoView(place, true);
    } else draft.setEphemeralState({ line: place.from.line });
    this.mark(heading);
  }

  private placesIn(note: string) {
    const points = this.headings.flatMap(({ point }) => point ?? []);
    return placesOf(points, this.subject!, note);
  }

  private mark(heading: PointHeading | undefined): void {
    this.current?.setCurrent(false);
    (this.current = heading)?.setCurrent(true);
  }
}

/** Scrolls a point to the top of the panel, unless it is in view with its first passage. */
export function reveal({ el }: PointHeading): void {
  const scroller = el.closest(".notewell-results");
  if (!scroller) return;
  const last = el.nextElementSibling?.hasClass("notewell-card") ? el.nextElementSibling : el;
  const [view, { top }] = [scroller.getBoundingClientRect(), el.getBoundingClientRect()];
  if (top < view.top || last.getBoundingClientRect().bottom > view.bottom) scroller.scrollTop += top - view.top;
}
