import { NotewellError } from "../../../core/errors.js";
import { defineMessages } from "../../../core/i18n.js";

export const objectMessages = defineMessages("gitObjects", {
  unsupported: [
    "this vault's git repository uses {feature}, which Notewell's built-in git cannot handle; open it on a computer that has git installed",
    "笔记库的 git 仓库使用了 {feature}，Notewell 内置的 git 无法处理；请在装有 git 的电脑上打开它",
  ],
  damaged: [
    "this vault's git repository is damaged, as after a power cut: {part} cannot be read",
    "笔记库的 git 仓库已损坏，可能是断电所致：无法读取 {part}",
  ],
  absent: [
    "a part of the history that this needs is not on this device ({id}); sync, and try again",
    "所需的部分历史不在这台设备上（{id}）；请同步后重试",
  ],
  badPack: ["the data from the git server is incomplete or damaged", "从 git 服务器收到的数据不完整或已损坏"],
  badName: ["git cannot hold the name {name}", "git 无法保存名称 {name}"],
  locked: [
    "another git program is at work; if none is, delete {file} in the git folder",
    "另一个 git 程序正在运行；如果并没有，请删除 git 文件夹中的 {file}",
  ],
});

/** An object was never fetched, as is usual in a shallow or partial repository. */
export class AbsentObject extends NotewellError {
  constructor(readonly id: string) {
    super("unavailable", objectMessages.absent({ id: id.slice(0, 12) }));
  }
}

export const damaged = (part: string) => new NotewellError("unavailable", objectMessages.damaged({ part }));
export const badName = (name: string) => new NotewellError("invalid", objectMessages.badName({ name }));
export const unsupported = (feature: string) =>
  new NotewellError("unavailable", objectMessages.unsupported({ feature }));
