import { LIMITS } from "../../daemon/core/limits.js";
import { dateIn } from "../../daemon/core/notes/dates.js";
import type { RecallRequest } from "../../daemon/core/recall/schemas.js";
import { KINDS } from "../../daemon/core/vault/layout.js";
import { t } from "../words/index.js";

type BlockQuery = RecallRequest & { limit: number };

const OPTION = /^\s*(query|kind|folder|tag|since|until|limit)\s*[:：]\s*(.*)$/i;
const DEFAULT_LIMIT = 5;

/** Reads a `notewell` block. Any line that is not an option is part of the query, which may be empty. */
export function readBlockQuery(source: string): BlockQuery {
  const [words, request]: [string[], BlockQuery] = [[], { query: "", limit: DEFAULT_LIMIT }];
  for (const line of source.split(/\r\n?|\n/)) {
    const [, name = "query", given = line] = OPTION.exec(line) ?? [];
    const [option, value] = [name.toLowerCase(), given.trim().replace(/^"(.*)"$/, "$1")];
    const listed = value.split(/[,，]/).map((each) => each.trim());
    const refuse = (wanted: string): never => {
      throw new Error(t.block.badOption(line.trim(), wanted));
    };
    if (option === "query") words.push(value);
    else if (option === "folder") request.folders = [...(request.folders ?? []), value.replace(/^\//, "")];
    else if (option === "tag") request.tags = [...(request.tags ?? []), ...listed.filter(Boolean)];
    else if (option === "kind") {
      const kinds = listed.map((each) => KINDS.find((kind) => kind === each.toLowerCase()) ?? refuse(KINDS.join(", ")));
      request.kinds = [...(request.kinds ?? []), ...kinds];
    } else if (option === "limit") {
      const isInRange = /^\d+$/.test(value) && Number(value) >= 1 && Number(value) <= LIMITS.results;
      request.limit = isInRange ? Number(value) : refuse(`1–${LIMITS.results}`);
    } else request[option as "since" | "until"] = dateIn(value) ?? refuse("2031-05-04");
  }
  return { ...request, query: words.join("\n").trim() };
}
