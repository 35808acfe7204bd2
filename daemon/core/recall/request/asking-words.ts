/** The words in which people ask for their notes. A subject may use them too, so they are removed only around it. */

const listOf = (words: string) => words.trim().split(/\s+/);
const anyOf = (words: string) =>
  `(?:${listOf(words)
    .sort((a, b) => b.length - a.length)
    .join("|")})`;

const PIECES = `post essay article piece blog talk lecture newsletter chapter draft thread column guide presentation speech
  explainer paper report tutorial episode`;
const PIECE = `${anyOf(PIECES)}s?`;
const MATERIAL = "(?:materials?|anything|everything|whatever|stuff|quotes|notes|passages|sources)";

export const ENGLISH = {
  word: new RegExp(
    `^(?:${PIECE}|${MATERIAL}|${anyOf(`
    a an the some any all every my our me us i i'm i've i'd i'll we we're we've you it it's that this these those them there
    there's here is am are was were be been do does did have has had got get can could would will should might may to of in into
    for from with on about around and or but so if as at up out through together over down what what's which where something
    things bits much else ever already previously before earlier now next new little short long quick just also really please pls
    kindly thanks thank hi hey hello ok okay help need want wanted like going gonna trying plan planning thinking working
    preparing prepping putting doing giving starting drafting outlining write writing wrote written say said know think thought
    noted saved save collected clipped captured kept jotted read find search look looking dig pull show give gather grab fetch
    bring list check see surface collect recall remind tell go use useful usable relevant related good quote cite draw reuse note
    vault examples idea ideas thoughts references evidence research topic subject old past own`)})$`,
  ),
  /** The subject follows one of these. */
  marker: /^(?:about|on|regarding|concerning|covering)$/,
  ending: new RegExp(
    `(?: (?:in|from) (?:my|our) (?:notes|vault)| (?:that )?i (?:can|could) (?:use|quote)| for (?:my|an?|the) (?:next |new |blog )*${PIECE}| please)+$`,
    "i",
  ),
  /** Words count as asking only beside one of these. "Notes on the Synthesis of Form" has none. */
  cue: new RegExp(
    `\\b(?:i|my|me|we|our|anything|everything|material|stuff|(?:next|new) ${PIECE}|${PIECE} idea|(?:any|some) notes)\\b|^(?:please )?(?:find|search|look|dig|pull|show|gather|writing|drafting|working|need|got) \\w`,
  ),
  material: new RegExp(`\\b(?:${MATERIAL}|${PIECE}|have|got|writ(?:e|ing|ten)|drafting|saved?|read|collected)\\b`),
};

const CHINESE_PIECES = "文章 博客 博文 随笔 帖子 推文 长文 短文 稿子 演讲 分享 报告 论文 公众号 专栏 科普 教程";
const CHINESE_MATERIAL = "素材 材料 资料 笔记 内容 东西 段落 论据 例子";
const CHINESE_WORD = anyOf(`${CHINESE_PIECES} ${CHINESE_MATERIAL}
  我 我们 你 你好 请 麻烦 劳驾 帮 帮忙 给 想 要 打算 准备 计划 正在 在 最近 需要 写 发 做 成 一 篇 个 些 点 下 份 期 找 搜 搜索 查 翻 看 整理
  收集 列 出 来 到 有 没 什么 啥 哪些 都 还 过 记 记录 存 说 聊 提 以前 之前 过去 手头 库 知识库 里 里面 中 的 相关 有关 观点 想法 可以 可 能 用
  拿 上 得 引用 参考 这 那 方面 话题 主题 吗 呢 吧 啊 啦 了 把 所有 谢谢 现成`);
const WRITING = "[写发做](?:一?[篇期]|一?[个份点些])";
const FINDING = "[找搜查翻](?:一?下|[找搜查翻]|一?些|点)";

export const CHINESE = {
  word: new RegExp(CHINESE_WORD, "g"),
  cue: new RegExp(
    `${WRITING}|${FINDING}|[想要在]写|素材|笔记[里中]|[写记存]过的|关于? +的${anyOf(CHINESE_MATERIAL)}|[帮给]我|我(?:们)?.{0,4}[写记存说聊提]过|我.{0,4}有些?(?:什么|哪些|啥)`,
  ),
  material: new RegExp(`${WRITING}|[想要在]写|[写记存]过|${anyOf(CHINESE_MATERIAL)}|${anyOf(CHINESE_PIECES)}`),
  /** The subject follows "about", or a verb of writing or finding. */
  opening: new RegExp(
    `^(?:.{0,12}?(?:有|[写记存]过)(?:什么|哪些|没有)?关于|${CHINESE_WORD}{0,20}?(?:关于|有关|有没有(?:能?[拿用]来写)?)|(?!.*(?:怎[么样]|如何)[写发做]一?[篇期]).{0,6}?(?:[我想要]|准备|打算|计划|正在).{0,8}?[写发做]一?[篇期]${anyOf(CHINESE_PIECES)}?(?:关于|有关|聊聊?|谈谈?|讲讲?|讨论|介绍)?|${CHINESE_WORD}{0,20}?(?:${FINDING}|[帮给]我[找搜查](?:一?[下些]|[找搜查点])?|[写记存]过的|[想要在]写(?:一?[个份点些])?)|聊聊|谈谈|讲讲)`,
  ),
  ending: new RegExp(
    `(?:(?:相关|有关|方面)?的${anyOf(`${CHINESE_PIECES} ${CHINESE_MATERIAL}`)}|(?:这块|方面)?(?:有(?:什么|哪些|啥)|相关)?素材|我们?(?:都|以前|之前){0,2}[写记说]过)${CHINESE_WORD}{0,20}$`,
  ),
};
