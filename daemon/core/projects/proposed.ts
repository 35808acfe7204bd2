import * as z from "zod";
import { linesOf } from "../text/lines.js";
import { type Project, project } from "./project.js";

const record = z.object({ proposal: z.object({ project }) });

/** The project of the proposal that a note in `Review/` holds, if it has one. */
export function proposedProjectIn(text: string): Project | undefined {
  const line = linesOf(text).findLast((each) => each.startsWith('> {"id":')) ?? "";
  try {
    return record.safeParse(JSON.parse(line.slice(2))).data?.proposal.project;
  } catch {
    return undefined;
  }
}
