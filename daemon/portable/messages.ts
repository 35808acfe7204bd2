import { defineMessages } from "../core/i18n.js";

export const settingsMessages = defineMessages("settingsFile", {
  unreadableSettings: [
    "{cause}. Mend it, or delete it to get the last settings back.",
    "{cause}。请修正该文件，或删除它以恢复上一次的设置。",
  ],
  settingsMissing: [
    "it is missing or empty, so the last settings still hold",
    "该文件不存在或为空，所以仍沿用上一次的设置",
  ],
  misspeltSetting: ['"{name}" is not a setting; write {meant}', "“{name}”不是设置项；请写成 {meant}"],
  unknownSetting: ['"{name}" is not a setting that this version knows', "“{name}”不是本版本支持的设置项"],
});
