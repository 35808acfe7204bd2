/** Counts the plugin's requests for an operation, and holds them back from the daemon until `release` is called. */
export async function watchRequests(page, operation) {
  const watched = { count: 0, release: () => {} };
  const released = new Promise<void>((resolve) => (watched.release = resolve));
  await page.route("**/call", async (route) => {
    const [name, input] = route.request().postDataJSON();
    if (name === "request" && input.url.endsWith(`/v1/${operation}`)) {
      watched.count++;
      await released;
    }
    await route.fallback();
  });
  return watched;
}
