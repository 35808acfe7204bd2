import { defineMessages, type DisplayText } from "../i18n.js";

const messages = defineMessages("timeLeft", {
  seconds: ["{figures}, about {count|second|seconds} left", "{figures}，还需约 {count} 秒"],
  minutes: ["{figures}, about {count|minute|minutes} left", "{figures}，还需约 {count} 分钟"],
  hours: ["{figures}, about {count|hour|hours} left", "{figures}，还需约 {count} 小时"],
});

/** Adds the time left, if it is known, to the figures of some progress. */
export function withTimeLeft(figures: DisplayText, seconds: number | undefined): DisplayText {
  if (seconds === undefined) return figures;
  if (seconds < 90) return messages.seconds({ figures, count: seconds });
  if (seconds < 90 * 60) return messages.minutes({ figures, count: Math.round(seconds / 60) });
  return messages.hours({ figures, count: Math.round(seconds / 3600) });
}
