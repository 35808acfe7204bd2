import type { Language } from "../../core/i18n.js";
import { count } from "../../core/text/script.js";
import type { NoteIndex } from "../../kernel/ports/note-index.js";

/** The language of most of the user's own notes, or of the locale if there are none. */
export async function languageOf(index: NoteIndex, locale = ""): Promise<Language> {
  return (await index.language()) ?? (/^zh/i.test(locale) ? "zh" : "en");
}

const ENGLISH = {
  tally: (worth: number, all: number) =>
    `${count(all, "new item")}, ${worth === 0 ? "none clearly" : worth} worth reading. Tick one to keep it.`,
  later: (time: string) => `Later, at ${time}`,
  worth: "Worth reading",
  unsure: "Unsure",
  rest: (amount: number) => `${amount.toLocaleString("en")} more`,
  dead: "Could not be read",
  forgotten: "From your older notes",
  bearsOn: "Bears on",
  interest: "Your interest",
  draft: " (draft)",
  and: ", ",
  colon: ": ",
  rule: "rule",
  unwanted: "not interested",
  hostile: "it addresses an AI",
  withoutModel: {
    cap: "Sorted without the model, which has spent today's limit.",
    outage: "Sorted without the model, which did not answer.",
    reply: "Sorted without the model, whose answer could not be used.",
  },
  withoutPage: "The page itself could not be kept",
  tryAgain: (cause: string) => `${cause}. To try again, capture its address.`,
  subscriptions: `# Subscriptions

%% One feed a line, as a link or a bare address. A heading groups the feeds below it. Strike a line through to pause it. %%

`,
  interests: `# Interests

%% One subject a line. An item matches if it holds all the words of the line; commas part other ways to say it. %%

## Interested

## Not interested
`,
  rules: `# Feed rules

%% An item whose title matches a line is folded away. * stands for any words, {n} for a number, and site: names a site. %%
`,
};

const CHINESE: typeof ENGLISH = {
  tally: (worth, all) => `${all} 条新内容，${worth === 0 ? "没有明显值得读的" : `${worth} 条值得读`}。勾选即可留存。`,
  later: (time) => `${time} 新增`,
  worth: "值得读",
  unsure: "不确定",
  rest: (amount) => `其余 ${amount} 条`,
  dead: "未能读取",
  forgotten: "旧笔记重读",
  bearsOn: "相关笔记",
  interest: "你的兴趣",
  draft: "（草稿）",
  and: "、",
  colon: "：",
  rule: "规则",
  unwanted: "不感兴趣",
  hostile: "含有针对 AI 的指令",
  withoutModel: {
    cap: "本次未经模型筛选：今日额度已用完。",
    outage: "本次未经模型筛选：模型没有响应。",
    reply: "本次未经模型筛选：模型的回答无法使用。",
  },
  withoutPage: "未能留存网页原文",
  tryAgain: (cause) => `${cause}。用 capture 记下它的网址即可重试。`,
  subscriptions: `# 订阅

%% 每行一个订阅源，写成链接或直接写地址。用标题分组。给某行加删除线即可暂停。 %%

`,
  interests: `# 兴趣

%% 每行一个主题。内容包含该行的全部词语即算匹配；同一主题的不同说法用逗号隔开。 %%

## 感兴趣

## 不感兴趣
`,
  rules: `# 规则

%% 标题符合任一行的内容会被折叠。* 代表任意文字，{n} 代表数字，site: 指定网站。 %%
`,
};

export const FEED_WORDS = { en: ENGLISH, zh: CHINESE };
export type FeedWords = typeof ENGLISH;

/** In both languages, since people read feeds in both. */
export const STARTING_RULES = `
## Clickbait · 标题党

- you won't believe
- will blow your mind
- will shock you
- one weird trick
- what happened next
- don't want you to know
- {n} things you need to
- 震惊！
- 不看后悔
- 看完*沉默了
- 赶紧收藏
- 删前速看
- 万万没想到
- 99%的人

## Marketing · 营销

- [sponsored]
- sponsored:
- sponsored post
- {n}% off
- promo code
- coupon code
- limited time offer
- black friday deal
- register now
- we're hiring
- 限时优惠
- 限时免费
- 优惠券
- 免费领取
- 立即报名
- 扫码*领
- 【广告】
- 【推广】
`;
