/** Stops waiting when the signal aborts. The request itself goes on, because a `Send` cannot be stopped. */
export function replyOrAbort<T>(start: () => Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = () => reject(new DOMException("The request was stopped.", "AbortError"));
    if (signal?.aborted) return abort();
    signal?.addEventListener("abort", abort);
    start()
      .then(resolve, reject)
      .finally(() => signal?.removeEventListener("abort", abort));
  });
}
