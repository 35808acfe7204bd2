import { defineMessages } from "../core/i18n.js";

export const requestMessages = defineMessages("request", {
  tooLarge: [
    "{what} is over the limit of {limit} MB. Send a shorter text.",
    "{what}超过了 {limit} MB 的上限。请缩短文字后再试。",
  ],
  request: ["The request", "请求"],
  input: ["The input", "输入"],
  wholeRequest: ["the request", "请求"],
  fieldIs: ['"{field}" {problem}.', "“{field}”{problem}。"],
  badField: ['"{field}": {problem}.', "“{field}”：{problem}。"],
});

export const engineMessages = defineMessages("engine", {
  notWatching: ["changes are noticed only once a minute: {cause}", "每分钟才能发现一次改动：{cause}"],
});
