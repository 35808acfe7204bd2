import type { RecallResult } from "../../daemon/core/recall/schemas.js";
import { type Found, type Group, pointsIn } from "./found.js";
import { type HeadingActions, headingsFor, PointHeading } from "./point-heading.js";
import type { Subject } from "./subject.js";

/** A group as the user sees it. */
export interface Section {
  group: Group;
  heading: PointHeading;
  shown: RecallResult[];
  /** How many more passages are at hand. It is negative if the section has room for more than were found. */
  spare: number;
  dismissed: number;
}

export interface Shown {
  subject: Subject;
  /** The points in the draft's order, and last the section for the whole subject. */
  sections: Section[];
}

interface SectionRules {
  /** How many results a plain list shows at first. */
  results: number;
  isDismissed: (result: RecallResult) => boolean;
  actions: HeadingActions;
}

/** Each point gets this share of the results that a plain list shows. */
const POINT_SHARE = 1 / 5;
const MORE_FOR_A_POINT = 3;

/** Decides what each group shows. The headings of `earlier` are reused for the points that remain. */
export function sectionsOf(
  found: Found,
  earlier: Section[],
  { results, isDismissed, actions }: SectionRules,
): Section[] {
  const points = pointsIn(found);
  const headings = earlier.map(({ heading }) => heading);
  const paired = [...headingsFor(points, headings.slice(0, -1)), headings.at(-1)];
  const forAPoint = Math.max(1, Math.round(results * POINT_SHARE));
  return found.groups.map((group, at) => {
    const heading = paired[at] ?? new PointHeading(group.point !== undefined, actions);
    const wanted = points.length > 0 ? forAPoint + heading.pages * MORE_FOR_A_POINT : results * (heading.pages + 1);
    const kept = group.results.filter((result) => !isDismissed(result));
    const dismissed = group.results.length - kept.length;
    return { group, heading, shown: kept.slice(0, wanted), spare: kept.length - wanted, dismissed };
  });
}

export function rowsOf(sections: Section[]): (RecallResult | HTMLElement)[] {
  return sections.flatMap(({ group, heading, shown, spare }) => [
    ...(group.point || (sections.length > 1 && shown.length > 0) ? [heading.el] : []),
    ...shown,
    ...(spare > 0 ? [heading.moreEl] : []),
  ]);
}
