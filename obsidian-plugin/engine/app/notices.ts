import * as z from "zod";
import type { DisplayText } from "../../../daemon/core/i18n.js";
import type { State } from "../../../daemon/kernel/ports/state.js";
import { recentNotices, savedNotice, withNotice } from "../../../daemon/portable/notices.js";

const record = z.object({ notices: z.array(savedNotice).default([]) });

/** The repairs that Notewell made by itself in the last few days. */
export function noticesIn(state: State) {
  const file = state.open("notices", record);
  return {
    all: () => recentNotices(file.read().notices),
    add: (path: string, reason: DisplayText) =>
      file.update((data) => (data.notices = withNotice(data.notices, path, reason))),
  };
}
