import { expect, test } from "vitest";
import { periodIn } from "../../../daemon/core/recall/request/period.js";

const FRIDAY = new Date(2031, 4, 2, 9);

test.each([
  ["yesterday", ["2031-05-01"]],
  ["前天说的", ["2031-04-30"]],
  ["上周三聊了什么", ["2031-04-23"]],
  ["上上个星期天", ["2031-04-20"]],
  ["这周一", ["2031-04-28"]],
  ["last Wednesday", ["2031-04-30", "2031-04-23"]],
  ["Last Friday", ["2031-04-25"]],
  ["on Saturday", ["2031-04-26"]],
  ["Wednesday last week", ["2031-04-23"]],
  ["three days ago", ["2031-04-29"]],
  ["十二天前", ["2031-04-20"]],
  ["2031年4月9日", ["2031-04-09"]],
  ["on 9 April, 2031", ["2031-04-09"]],
  ["Apr. 9th 2031", ["2031-04-09"]],
  ["in February 2028", ["2028-02-01..2028-02-29"]],
  ["2030年十二月", ["2030-12-01..2030-12-31"]],
  ["2030年12月份的", ["2030-12-01..2030-12-31"]],
  ["the marathon 2030", undefined],
  ["2030年13月", undefined],
  ["目前天气", undefined],
  ["版本周期和成本月报", undefined],
  ["线上周会，上周的", ["2031-04-21..2031-04-27"]],
  ["this Saturday", ["2031-05-03"]],
  ["marketing 2024 plan from June 2023", ["2023-06-01..2023-06-30"]],
  ["last week", ["2031-04-21..2031-04-27"]],
  ["上周一起讨论的", ["2031-04-21..2031-04-27"]],
  ["上个月", ["2031-04-01..2031-04-30"]],
  ["why may the sun set late", undefined],
  ["2031-02-30", undefined],
])("on a Friday, %j is %j", (words, days) => {
  expect(periodIn(words, FRIDAY)?.ranges.map((range) => [...new Set(range)].join(".."))).toEqual(days);
});
