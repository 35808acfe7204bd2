import { expect, onTestFinished, test, vi } from "vitest";
import { render } from "../../daemon/core/i18n.js";
import { withTimeLeft } from "../../daemon/core/text/time-left.js";
import { TimeLeft } from "../../daemon/kernel/time-left.js";

test("the time left follows the speed so far, and is not guessed in the first moments", () => {
  vi.useFakeTimers({ toFake: ["performance"] });
  onTestFinished(() => vi.useRealTimers());
  const timeLeft = new TimeLeft();

  timeLeft.add(10);
  vi.advanceTimersByTime(500);
  expect(timeLeft.estimate(90)).toEqual({});
  timeLeft.add(15);
  vi.advanceTimersByTime(4500);
  expect(timeLeft.estimate(75)).toEqual({ secondsLeft: 15 });
});

test.each([
  [undefined, "en", "40%"],
  [1, "en", "40%, about 1 second left"],
  [600, "en", "40%, about 10 minutes left"],
  [7000, "zh", "40%，还需约 2 小时"],
])("%s seconds left are shown in %s as %s", (seconds, language, text) => {
  expect(render(withTimeLeft("40%", seconds), language)).toBe(text);
});
