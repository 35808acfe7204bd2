import * as z from "zod/mini";
import { type DisplayText, english } from "../core/i18n.js";
import { DAY_MS } from "../core/notes/dates.js";
import { type FileAndReason, savedText } from "../core/schemas.js";

/** A repair that Notewell made by itself. It is shown for a few days. */
export const savedNotice = z.object({ path: z.string(), reason: savedText, at: z.number() });
type Notice = z.infer<typeof savedNotice>;

const isRecent = ({ at }: Notice) => Math.abs(Date.now() - at) < 3 * DAY_MS;

export const recentNotices = (notices: Notice[]): FileAndReason[] =>
  notices.filter(isRecent).map(({ path, reason }) => ({ path, reason }));

export function withNotice(notices: Notice[], path: string, reason: DisplayText): Notice[] {
  const isOther = (each: Notice) => each.path !== path || english(each.reason) !== english(reason);
  return [...notices.filter(isRecent).filter(isOther), { path, reason, at: Date.now() }];
}
