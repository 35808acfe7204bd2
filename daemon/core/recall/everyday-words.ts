import { type QueryTerm, termOf } from "./terms.js";

/**
 * Words that any text may use, whatever its subject. Rarity cannot tell them, because in a small vault every word is
 * rare.
 */
const WORDS = `above across actually add again against ago ahead almost alone along already although always among another anybody
  anyone anything anyway anywhere around ask asked away back bad became become begin began behind believe below best better between
  big bit bring brought call came cannot certain come completely couldn course day days didn different doesn don done down during
  each early easy either else end enough entirely especially even eventually ever every everybody everyone everything exactly
  example fact fairly far feel felt few finally find fine first found full gave get getting give given go goes going gone good got
  great half happen hard hardly hasn haven hear heard help herself high himself however instead isn itself keep kept kind knew know
  known large last late later least leave left less let like likely little long look lot made make many matter may maybe mean meant
  merely might mine month more most mostly much must myself near nearly need neither never new next nobody none nothing now obviously
  off often ok okay old once one ones only onto other others otherwise ourselves out over own part people per perhaps person place
  point pretty probably put quite rather real really right said same saw say says second see seem seen several shall shouldn show
  simply since small somebody someone something sometimes somewhere soon sort start stay still stop stuff sure take taken tell ten
  themselves therefore thing things think third though thought three through time today together told took toward tried try turn
  twice two under unless until up upon us use used useful usually various want wasn way week well went weren whatever whenever
  whether whole within without won work worse wouldn wrong year yes yet yourself four hundred thousand top bottom main lots half five six seven eight nine
  一些 一样 一直 一定 一点 一下 一起 一般 一种 一次 一天 不是 不会 不能 不要 不过 不同 不用 不再 不必 不少 之后 之前 之间 也是 也许 了解 事情 于是
  他们 以为 以后 以前 以及 任何 但是 你的 你们 使用 例如 其他 其实 其中 出来 别人 到底 只是 只有 只要 可以 可能 可是 同时 后来 因为 因此 地方 基本 大家
  如果 它们 完全 容易 对于 就是 已经 并且 应该 开始 当然 很多 总是 情况 感觉 或者 所以 所有 才能 东西 方式 时候 时间 是否 最后 最好 有些 有的 有点
  有人 根本 比如 比较 每个 每天 每次 没有 没人 然后 特别 现在 甚至 直接 看到 真正 真的 知道 确实 第一 等于 结果 而且 而是 而不 能够 自己 至于 虽然
  觉得 认为 起来 过去 还是 还有 这些 这么 这样 这种 这里 进行 通过 那么 那些 那样 那种 都是 问题 需要 非常 发现 反而 本身 为了 为什么 怎么样`;

const TERMS = new Set(WORDS.split(/\s+/).map(termOf));

/** Whether a term says nothing about a subject, so that sharing it does not make two texts alike. */
export const isEveryday = (term: string) => TERMS.has(term) || /^\d{1,2}$/.test(term);

/** Makes everyday words count as little as a single Chinese character does, unless the query has no others. */
export function withEverydayWeakened(terms: QueryTerm[]): QueryTerm[] {
  if (terms.every(({ term, isFragment }) => isFragment || isEveryday(term))) return terms;
  return terms.map((each) => (isEveryday(each.term) ? { ...each, isFragment: true } : each));
}
