/**
 * Counts the plugin's requests for an operation, and holds the first `most` back from the daemon until `release` is
 * called. `replies` gives the answers to those that were held.
 */
export function watchRequests(network, operation, most = Infinity) {
  const isWatched = ({ url }) => url.endsWith(`/v1/${operation}`);
  const held = [];
  const replies = () =>
    network.answered.filter((each) => isWatched(each) && held.includes(each.body)).map(({ bytes }) => String(bytes));
  const watched = { count: 0, release: () => {}, replies };
  const released = new Promise<void>((resolve) => (watched.release = resolve));
  network.gates.push(async (request) => {
    if (!isWatched(request) || ++watched.count > most) return;
    held.push(request.body);
    await released;
  });
  return watched;
}
