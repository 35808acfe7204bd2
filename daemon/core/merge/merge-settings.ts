import { isSeq, parseDocument } from "yaml";
import { parseSettings, privacyIn } from "../vault/settings.js";
import { mergeProperties } from "./merge-properties.js";
import { agreed, eachSide, type Readings, type Sides } from "./sides.js";

/** Of two values for a setting the first holds, except that what either device has hidden stays hidden. */
export function mergeSettings(texts: Sides<string>): Readings {
  const [merged] = mergeProperties(texts) ?? [texts.theirs];
  const { base = parseSettings(), theirs, ours } = eachSide(texts, privacyIn);
  const kept = privacyIn(merged);
  // Settings with a fault pause the sync, and are merged again once they are mended.
  if (!theirs || !ours || !kept) return agreed(merged);

  const isHidden = (folder: string) =>
    !base.privateFolders.includes(folder) || [theirs, ours].every((side) => side.privateFolders.includes(folder));
  const lost = [...new Set([...theirs.privateFolders, ...ours.privateFolders])].filter(
    (folder) => isHidden(folder) && !kept.privateFolders.includes(folder),
  );
  const losesConversations = base.conversationsInGit && !ours.conversationsInGit && kept.conversationsInGit;
  if (lost.length === 0 && !losesConversations) return agreed(merged);

  const settings = parseDocument(merged);
  if (losesConversations) settings.set("conversationsInGit", false);
  const folders = settings.get("privateFolders");
  if (isSeq(folders)) for (const folder of lost) folders.add(folder);
  else if (lost.length > 0) settings.set("privateFolders", settings.createNode([...kept.privateFolders, ...lost]));
  return agreed(settings.toString({ lineWidth: 0, flowCollectionPadding: false }));
}
