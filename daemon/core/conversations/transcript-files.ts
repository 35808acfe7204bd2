/** Names that a transcript may have when it is not plain text. What it holds decides how it is read. */
const DATA_FILE = /\.(?:jsonl?|ndjson|zip|zst|db|sqlite3?)(?:\.(?:reset|deleted)\.[\w.:-]+)?$/i;
const COMPANION = /\.(?:db|sqlite3?)-(?:wal|shm|journal)$|\.(?:part|crdownload|download|gz|tgz|tar|html?)$/i;

/** `companion`: never read, but it may hold a transcript's words, as a database's log or half a download does. */
export function transcriptForm(fileName: string): "data" | "companion" | "other" {
  if (DATA_FILE.test(fileName)) return "data";
  return COMPANION.test(fileName) ? "companion" : "other";
}
