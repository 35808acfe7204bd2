// These headlines and summaries are model-written. Each is "title | summary".

/** Pairs that their words show to be one story. */
export const SAME = [
  [
    "Announcing Rust 1.85.0 | The Rust team is happy to announce a new version, which stabilises async closures.",
    "Rust 1.85 released with async closures | The Rust 2024 edition is now stable.",
  ],
  [
    "PostgreSQL 18.1 is out | The PostgreSQL project has fixed two security flaws.",
    "PostgreSQL 18.1 发布 | PostgreSQL 修复了两个安全漏洞。",
  ],
  [
    "Harbour bridge closed after cargo ship strikes pier | The harbour bridge was closed on Monday after a cargo ship lost power and struck a pier.",
    "Cargo ship hits harbour bridge, forcing closure | A cargo ship lost power and hit a pier of the harbour bridge, which engineers closed on Monday.",
  ],
  [
    "景德镇发现宋代龙窑遗址 | 考古队在景德镇南郊发现一处宋代龙窑遗址，出土青白瓷上千件。",
    "宋代龙窑遗址在景德镇出土上千件青白瓷 | 景德镇南郊的宋代龙窑遗址近日由考古队发现，青白瓷保存完好。",
  ],
  [
    "Backdoor found in xz compression library | A backdoor in the xz compression library lets attackers break into SSH servers.",
    "Backdoor found in xz compression library | Comments",
  ],
];

export const DIFFERENT = [
  [
    "Rust 1.85.0 released | The Rust team has published a new version of the language.",
    "Rust 1.85.1 released | The Rust team has published a new version of the language, after 1.85.0.",
  ],
  [
    "Python 3.4 released | The Python team has published a new version with a faster interpreter.",
    "Ruby 3.4 released | The Ruby team has published a new version with a faster interpreter.",
  ],
  [
    "Godot 4.4 released | The game engine Godot gains Jolt physics.",
    "Godot 4.4 beta released | The game engine Godot gains Jolt physics.",
  ],
  [
    "Django 5.2 released | Django gains composite primary keys.",
    "How we moved our shop to Django 5.2 | It took three weeks, and most went into tests for Django.",
  ],
  [
    "Building a wood kiln | We lay the bricks of the wood kiln, and test its draught.",
    "Building a wood kiln, part two | We lay the bricks of the wood kiln, and test its chimney.",
  ],
  [
    "从零写一个数据库（上） | 这个系列带你从零写一个数据库，讲清存储引擎的设计。",
    "从零写一个数据库（下） | 这个系列带你从零写一个数据库，讲清存储引擎的设计。",
  ],
  ["科技周刊第 301 期 | 这里记录每周值得分享的科技内容。", "科技周刊第 302 期 | 这里记录每周值得分享的科技内容。"],
  [
    "Strong earthquake strikes off the coast of Japan | A tsunami warning was issued after a strong earthquake struck off Japan.",
    "Strong earthquake strikes off the coast of Chile | A tsunami warning was issued after a strong earthquake struck off Chile.",
  ],
  [
    "日本近海发生强烈地震 | 当局在强烈地震后发布海啸预警，暂无伤亡报告。",
    "智利近海发生强烈地震 | 当局在强烈地震后发布海啸预警，暂无伤亡报告。",
  ],
  [
    "Apple reports record quarterly revenue | Apple said that sales of phones and services rose in the quarter.",
    "Apple fined over App Store rules | Regulators said that Apple kept developers from telling users of cheaper offers.",
  ],
  [
    "OpenAI cuts API prices | OpenAI has halved what developers pay for its smaller models.",
    "OpenAI 推出新的语音 API | OpenAI 面向开发者推出语音模型，可以实时对话。",
  ],
  [
    "Why I left Kubernetes | After four years of running Kubernetes, our small team went back to plain servers.",
    "Kubernetes is too complex for small teams | Most startups do not need Kubernetes, and a few virtual machines will do.",
  ],
  [
    "Chrome fixes a zero-day in V8 | Google has patched an exploited type confusion flaw in Chrome.",
    "Firefox fixes a zero-day in animations | Mozilla has patched an exploited use-after-free flaw in Firefox.",
  ],
  [
    "Understanding Rust lifetimes | A gentle guide to lifetimes and the borrow checker in Rust.",
    "理解 Rust 的所有权 | 一篇关于 Rust 所有权与借用检查器的入门指南。",
  ],
  [
    "Microsoft lays off staff in its games unit | Microsoft is cutting jobs at Xbox and its studios.",
    "Microsoft raises Xbox prices | Microsoft is charging more for Xbox consoles and its games.",
  ],
];

export function itemOf(written, feed) {
  const [title, summary] = written.split(" | ");
  return { title, summary, address: `https://${feed}.example/${encodeURIComponent(title)}`, feed: { address: feed } };
}
