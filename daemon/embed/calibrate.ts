import { dot } from "../core/recall/vectors.js";
import type { Encoder } from "./encoder.js";
import type { ModelCard } from "./model-card.js";
import type { Role } from "./protocol.js";

/** No two of these have a subject in common, so their cosines show what "unrelated" means to a model. */
const PROBES: Record<Role, string[]> = {
  query: ["how to repot a fern", "interest rates and bond prices", "怎样给自行车换链条", "who composed this opera"],
  passage: [
    "The glacier retreated forty metres last summer, leaving a lake of grey meltwater behind the moraine.",
    "Whisk the eggs with the sugar until pale, then fold in the flour and bake for twenty minutes.",
    "编译器先把源代码切分成记号，再构造语法树，最后生成目标代码。",
    "The goalkeeper saved two penalties, and the visitors went through to the final.",
  ],
};

/** Models differ widely here (one gives strangers 0.0, another 0.7), and recall must know to tell when nothing fits. */
export async function calibrate(encode: Encoder): Promise<Pick<ModelCard, "dimensions" | "unrelated">> {
  const probe = (role: Role) => Promise.all(PROBES[role].map((text) => encode(text, role)));
  const [queries, passages] = [await probe("query"), await probe("passage")];
  const cosines = queries.flatMap((query) => passages.map((passage) => dot(query, passage)));
  return { dimensions: queries[0]!.length, unrelated: cosines.reduce((sum, each) => sum + each) / cosines.length };
}
