import { NotewellError } from "../core/errors.js";
import { defineMessages } from "../core/i18n.js";

const messages = defineMessages("engine", {
  stopping: ["Notewell is stopping. What was not done stays queued.", "Notewell 正在停止。未完成的工作会留在队列中。"],
});

/** Long work calls this between its steps, so that the engine can close promptly. */
export function requireRunning(stopping: AbortSignal): void {
  if (stopping.aborted) throw stoppingError();
}

export const stoppingError = () => new NotewellError("unavailable", messages.stopping());
