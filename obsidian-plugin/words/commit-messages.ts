/**
 * Git holds every commit's subject and reason in English, so these patterns translate them for display. `{}` matches
 * the user's own text, and `{…}` matches text that is translated in turn.
 */
const PHRASES: [english: string, chinese: string][] = [
  ["Undo: {…}", "撤销：$1"],
  ["Propose: {…}", "提议：$1"],
  ["Reject: {…}", "拒绝：$1"],
  ["Remember: {}", "记住：$1"],
  ["Forget: {}", "忘记：$1"],
  ["Reword: {}", "改写：$1"],
  ["Reword a memory", "改写一条记忆"],
  ["Move: {}", "移动：$1"],
  ["Let {} unanswered proposal{}lapse", "$1 条提议因无人处理而过期"],
  ["Capture: {}", "记下：$1"],
  ["Learn: {}", "学到：$1"],
  ["Update: {}", "更新：$1"],
  ["Settle a contradiction: {}", "解决矛盾：$1"],
  ["Learn skill {}", "学到技能 $1"],
  ["Patch skill {}: {}", "修改技能 $1：$2"],
  ["Pin skill {}", "固定技能 $1"],
  ["Unpin skill {}", "取消固定技能 $1"],
  ["Archive skill {}", "归档技能 $1"],
  ["Archive unused skill {}", "归档久未使用的技能 $1"],
  ["Restore skill {}", "恢复技能 $1"],
  ["Mark skill {} as stale", "把技能 $1 标为久未使用"],
  ["Revert skill {} to version {}", "把技能 $1 还原到第 $2 版"],
  ["Take skill {} back to version {}", "把技能 $1 退回到第 $2 版"],
  ["Merge skill {} into {}", "把技能 $1 并入 $2"],
  ["Count a use of {}", "记录 $1 的一次使用"],
  ["Count feedback on {}: it worked", "记录反馈：$1 有效"],
  ["Count feedback on {}: it failed", "记录反馈：$1 失败"],
  ["Count feedback on {}", "记录对 $1 的反馈"],
  ["Run {}: sum up {}", "运行 $1：总结“$2”"],
  ["Run {}: {}", "运行 $1：$2"],
  ["File {} under {}", "把“$1”归入主题“$2”"],
  ["Link and sort {}", "整理并链接“$1”"],
  ["Link {} to {}", "把“$1”链接到“$2”"],
  ["Repair {} link{} to {} files", "修复指向 $3 个文件的 $1 个链接"],
  ["Repair {} link{} to {}", "修复指向“$3”的 $1 个链接"],
  ["Archive {}, a copy of {}", "归档“$2”的副本“$1”"],
  ["Dismiss a finding: {}", "忽略一条待整理事项（$1）"],
  ["Sum up {}", "总结“$1”"],
  ["Archive {} conversations", "存档 $1 段对话"],
  ["Archive {}", "存档对话“$1”"],
  ["Adopt the vault: {} files", "接入仓库：$1 个文件"],
  ["Set up Notewell", "设置 Notewell"],
  ["Edits that are not committed yet", "尚未提交的编辑"],
  ["Merge the changes from other devices", "合并其他设备的修改"],
  ["Move {} to long-term memory, to stay within the limit", "为了不超出上限，把部分条目移入长期记忆"],
  ["Restore what a phone's merge dropped from {}", "找回手机合并时从“$1”中丢掉的内容"],
  ["Restore {} deleted files", "恢复 $1 个被删除的文件"],
  ["Resolve {}: keep both texts", "解决“$1”的冲突：两者都保留"],
  ["Resolve {}: keep the first text", "解决“$1”的冲突：保留第一个版本"],
  ["Resolve {}: keep the second text", "解决“$1”的冲突：保留第二个版本"],
  ["Make device {} the runner", "改由设备 $1 负责整理"],
  ["Add a private folder", "添加私密文件夹"],
  ["Remove a private folder", "取消私密文件夹"],
  ["Turn the daily digest off", "关闭每日订阅摘要"],
  ["Write the digest at {}", "改为每天 $1 生成订阅摘要"],
  ["Record what this device has read", "记录本设备已处理的内容"],

  ["Restore what a stale save dropped from {}", "恢复 $1 中被旧内容覆盖的修改"],
  ["Reopen a conflict that two devices settled differently", "两台设备的选择不同，重新打开冲突"],
  // These reasons are saved with a commit, or in a review note.
  ["A run of a skill proposes it.{…}", "这是运行技能时提出的修改。$1"],
  ["It may hold only for that moment.{…}", "它可能只适用于当时。$1"],
  ["You review everything.{…}", "你选择了审核所有修改。$1"],
  ["The skill was written by hand.{…}", "这个技能是手写的。$1"],
  ["The skill is pinned.{…}", "这个技能已固定。$1"],
  ["You have edited the skill by hand.{…}", "你手动改过这个技能。$1"],
  ["You have edited this summary by hand.{…}", "你手动改过这份总结。$1"],
  ["The skill changed while this was being worked out.{…}", "准备这项修改时，技能又有了变动。$1"],
  ["It brings scripts, which an agent could run.{…}", "它带有脚本，智能体可能会运行。$1"],
  ["It has fared worse since it was patched.{…}", "修改之后它的效果变差了。$1"],
  [
    "It rests on what an assistant or a tool said, more than on your own words.{…}",
    "它主要依据助手或工具的话，而不是你的原话。$1",
  ],
  [
    "Two memories seem to contradict each other. Accepting moves the older one to the archive; rejecting keeps both.{…}",
    "两条记忆似乎互相矛盾。接受会把较早的一条归档，拒绝则两条都保留。$1",
  ],
  // These three stand in a diff, in place of its lines.
  ["The file is not UTF-8 text", "这个文件不是 UTF-8 文本"],
  ["The file is empty", "这个文件是空的"],
  ["Only its line ends differ", "只有换行符不同"],
  ["A command failed, and then worked.", "一条命令先是失败，后来成功了。"],
  ["You said it as something that holds beyond the task at hand.", "听起来它不只适用于手头的任务。"],
  ["told directly", "你直接告知"],
  ["{}'s own word", "$1 自己的说法"],
  ["You asked for it to be remembered.", "你要求记住它。"],
  ["You asked for it.", "这是你要求的。"],
  ["You tagged it #remember.", "你给它加了 #remember 标签。"],
];

const SLOT = /\{…?\}/g;

/** Text that matches no pattern is returned unchanged. */
export function commitTextInChinese(text: string): string {
  for (const [english, chinese] of PHRASES) {
    const fixed = english.split(SLOT).map((part) => part.replace(/[.*+?()]/g, "\\$&"));
    const found = new RegExp(`^${fixed.join("(.*?)")}$`, "s").exec(text);
    const slots = english.match(SLOT) ?? [];
    const fill = (_: string, at: string) =>
      slots[Number(at) - 1] === "{}" ? found![Number(at)]! : commitTextInChinese(found![Number(at)]!.trim());
    if (found) return chinese.replace(/\$(\d)/g, fill);
  }
  return text;
}
