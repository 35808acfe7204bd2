import { defineMessages } from "../../../core/i18n.js";

export const topicCliMessages = defineMessages("topics.cli", {
  none: [
    "There are no topics yet. `notewell capture --topic NAME` starts one.",
    "还没有主题。可用 `notewell capture --topic 名称` 新建一个。",
  ],
  thoughts: ["{count|thought|thoughts}", "{count} 条想法"],
  articles: ["{count|article|articles}", "{count} 篇文章"],
  summarised: ["summed up on {day}", "总结于 {day}"],
  newNotes: ["{count} new since", "此后新增 {count} 篇"],
  isPrivate: ["private", "私密"],
  facts: ["{facts}", "{facts}"],
  canMerge: [
    '"{from}" and "{into}" are spellings of one topic. To merge them: notewell topic merge {names}',
    "“{from}”和“{into}”是同一主题的不同写法。如需合并：notewell topic merge {names}",
  ],
  upToDate: ["The topics are up to date.", "所有主题都已是最新状态。"],
});
