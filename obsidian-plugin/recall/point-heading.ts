import type { DraftPoint } from "../../daemon/core/recall/schemas.js";
import { excerpt } from "../../daemon/core/text/script.js";
import { linkButton } from "../ui/controls.js";
import { t } from "../words/index.js";
import type { Group, Point } from "./found.js";

export interface HeadingActions {
  goTo: (heading: PointHeading) => unknown;
  showMore: (heading: PointHeading) => unknown;
}

const TITLE_LENGTH = 240;

/** A point on one line. */
export function wordsOfPoint({ text, title }: Point, length: number): string {
  return excerpt(title ? text.replace("\n", " · ") : text, length);
}

export const titleOfGroup = ({ point }: Group, at: number) =>
  point ? `${at + 1}. ${wordsOfPoint(point, TITLE_LENGTH)}` : t.points.whole;

/** Says why a point has no passage under it, or only weak ones. */
export function verdictOn({ point, results }: Group, shown: number): string {
  if (!point) return "";
  if (shown > 0) return point.match === "loose" ? t.points.loose : "";
  if (point.match === "none") return t.points.nothing;
  return results.length > 0 ? t.points.dismissed : t.points.elsewhere;
}

/** The rows above and below one group's cards. They outlive a search, so that what the user has opened stays open. */
export class PointHeading {
  readonly el = createDiv({ cls: "notewell-point", attr: { role: "listitem" } });
  readonly moreEl = createDiv({ cls: "notewell-point-more", attr: { role: "listitem" } });
  point: DraftPoint | undefined;
  /** How often the user has asked for more passages. */
  pages = 0;
  private readonly title: HTMLElement;
  private readonly verdict: HTMLElement;

  constructor(isPoint: boolean, { goTo, showMore }: HeadingActions) {
    this.title = (isPoint ? linkButton(this.el, "", () => goTo(this)) : this.el).createSpan("notewell-point-text");
    this.verdict = this.el.createDiv("notewell-point-verdict");
    linkButton(this.moreEl, isPoint ? t.points.more : t.recall.more, () => showMore(this));
  }

  update(group: Group, at: number, shown: number): void {
    const point = (this.point = group.point);
    this.title.setText(titleOfGroup(group, at));
    this.verdict.setText(verdictOn(group, shown));
    this.el.toggleClass("is-bare", point?.match === "none" && shown === 0);
  }

  setCurrent(isCurrent: boolean): void {
    if (isCurrent) this.el.setAttribute("aria-current", "true");
    else this.el.removeAttribute("aria-current");
  }
}

/** Pairs each point with its earlier heading. A point whose words have changed takes the heading in the same place. */
export function headingsFor(points: DraftPoint[], earlier: PointHeading[]): (PointHeading | undefined)[] {
  const free = new Set(earlier);
  const take = (heading: PointHeading | undefined) => (heading && free.delete(heading) ? heading : undefined);
  const paired = points.map(({ text }) => take([...free].find(({ point }) => point?.text === text)));
  let above = -1;
  return paired.map((same) => {
    const heading = same ?? take(earlier[above + 1]);
    if (heading) above = earlier.indexOf(heading);
    return heading;
  });
}
