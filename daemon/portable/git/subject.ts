import { count, excerpt } from "../../core/text/script.js";
import { isNotePath, noteNameOf } from "../../core/vault/paths.js";

export interface Difference {
  status: "added" | "edited" | "deleted" | "renamed";
  /** The path from the vault's root, spelled as git stores it. */
  path: string;
  oldPath: string;
  /** False if either side is a symbolic link or a submodule. */
  isFile: boolean;
}

const VERBS = { edited: "edit", added: "add", renamed: "rename", deleted: "delete" };
const MAX_NAMED = 4;
const COMFORTABLE_LENGTH = 72;

/** Names what the user did, notes first: "Edit Tea, Kilns; add Glazes and 2 more files". */
export function subjectFor(changes: Difference[]): string {
  const rank = ({ path, status }: Difference) => (isNotePath(path) ? 0 : 10) + Object.keys(VERBS).indexOf(status);
  const sorted = [...changes].sort((a, b) => rank(a) - rank(b));
  for (let named = Math.min(MAX_NAMED, sorted.length); ; named--) {
    const parts = sorted.slice(0, named).map((change, at) => {
      if (change.status === sorted[at - 1]?.status) return `, ${nameOf(change)}`;
      return `${at === 0 ? "" : "; "}${VERBS[change.status]} ${nameOf(change)}`;
    });
    const subject = parts.join("") + (named < sorted.length ? ` and ${count(sorted.length - named, "more file")}` : "");
    if (named <= 1 || subject.length <= COMFORTABLE_LENGTH) return subject.charAt(0).toUpperCase() + subject.slice(1);
  }
}

function nameOf({ path, oldPath }: Difference): string {
  const [was, name] = [oldPath, path].map((each) => excerpt(noteNameOf(each.normalize("NFC")), 50)) as [string, string];
  if (oldPath === path) return name;
  return `${was} to ${was === name ? excerpt(path.normalize("NFC"), 50) : name}`;
}
