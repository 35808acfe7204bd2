import { isEveryday } from "../../../core/recall/everyday-words.js";
import { termOf, wholeTermsOf } from "../../../core/recall/terms.js";

/** Each line is one subject of everyday work, with its usual words in English and Chinese. The list is model-written. */
const SUBJECTS = `dependency package install lockfile library npm pnpm yarn bun pip uv poetry conda 依赖 安装 装包
  deploy deployment release ship rollout production prod 部署 上线 发版 生产
  publish newsletter 发布 推送 发表
  test spec pytest jest vitest 测试 单测 用例
  mock stub fake 打桩 模拟
  database db sql postgres postgresql mysql sqlite orm 数据库
  migration migrate 迁移
  column field 字段
  query 查询
  commit amend 提交
  branch rebase merge trunk 分支 合并
  pr reviewer review 评审 审核 审查
  money price amount fee cents currency discount refund 金额 价格 费用 退款 折扣
  payment billing invoice 支付 付款 账单 发票
  timestamp timezone utc datetime 时区 时间戳
  log logging logger 日志
  secret credential password token 密钥 密码 凭证 令牌
  auth authentication login signin oauth 登录 认证 鉴权
  endpoint route api handler 接口 路由
  pagination paginate 分页
  cache caching redis 缓存
  queue consumer kafka 队列 消费
  retry backoff 重试
  throttle ratelimit quota 限流 配额
  alert alarm pager 告警 报警
  dashboard grafana 看板 仪表盘
  chart plot graph diagram 图表 画图 绘图
  colour color palette 颜色 配色
  image photo picture thumbnail 图片 照片 缩略图 配图
  css stylesheet tailwind styling 样式
  component widget 组件
  button 按钮
  font typeface 字体
  accessibility a11y aria 无障碍
  translate translation i18n locale localise localize 翻译 国际化 多语言
  chinese 中文
  english 英文 英语
  comment docstring 注释
  documentation docs readme 文档
  changelog 更新日志
  title headline heading 标题 题目
  reader subscriber audience 读者 订阅 受众
  citation cite bibliography footnote 引用 参考文献 脚注
  summary summarise summarize recap 总结 摘要
  email mail 邮件
  script bash shell 脚本
  docker container dockerfile 容器 镜像
  kubernetes k8s kube kubectl cluster helm 集群
  backup snapshot restore 备份 快照
  delete purge wipe erase 删除 删掉 清空 清理
  reboot restart 重启
  firewall iptables nftables 防火墙
  config configuration setting 配置 设置
  lint linter formatter prettier eslint ruff 格式化
  export 导出
  import 导入
  module 模块
  exception throw panic 异常
  version upgrade bump 版本 升级
  compile compiler 编译 构建
  port 端口
  staging 预发
  retention retain ttl expire 保留 过期
  coordinate gps latitude longitude 坐标 经纬度
  csv spreadsheet excel dataframe 表格
  pdf print 打印
  privacy pii gdpr anonymise anonymize 隐私 脱敏
  naming rename 命名 改名
  incident outage postmortem 故障 事故 复盘
  meeting standup 会议 开会`;

/** Words that nearly every request to an agent could hold. */
const WORKING_WORDS = new Set(
  `fix write run change update create check file code function project repo repository please thanks line name user read open
  remove set error fail failed value type list return build default 文件 代码 函数 项目 仓库 帮我 修改 一下 默认`
    .split(/\s+/)
    .map(termOf),
);

const SUBJECT_OF = new Map<string, string>();
const CHINESE: [word: string, subject: string][] = [];
for (const line of SUBJECTS.split("\n")) {
  const words = line.trim().split(" ");
  for (const word of words) {
    if (/^\w+$/.test(word)) SUBJECT_OF.set(word, `#${words[0]}`);
    else CHINESE.push([word, `#${words[0]}`]);
  }
}

/** The words of a text that say what it is about. */
export const tellingTermsOf = (text: string) =>
  wholeTermsOf(text).filter((term) => term.length > 1 && !isEveryday(term) && !WORKING_WORDS.has(term));

export const isSubject = (unit: string) => unit.startsWith("#");

/** Stems are too coarse here, because they make one word of "product" and "production". */
function subjectOf(word: string): string | undefined {
  const bare = word.replace(/(?:es|ed|ing)$/, "");
  const forms = [
    word,
    word.replace(/s$/, ""),
    word.replace(/ies$/, "y"),
    bare,
    `${bare}e`,
    bare.replace(/(.)\1$/, "$1"),
  ];
  return forms.map((form) => SUBJECT_OF.get(form)).find(Boolean);
}

/** What a text is about. A known word gives way to its subject, so that other words for the same thing match it. */
export function subjectsOf(text: string): Set<string> {
  const subjects = new Set<string>();
  const take = (word: string, subject: string | undefined) => (subject && subjects.add(subject) ? " " : word);
  const rest = CHINESE.reduce(
    (left, [word, subject]) => left.replaceAll(word, () => take(word, subject)),
    text,
  ).replace(/[A-Za-z][A-Za-z\d]*/g, (word) => take(word, subjectOf(word.toLowerCase())));
  return new Set([...subjects, ...tellingTermsOf(rest)]);
}
