/** A rough cost of an entry apart from its bytes. */
const OVERHEAD = 200;

/** Keeps the values that were used last, up to a number of bytes. */
export class ByteCache<T> {
  private readonly entries = new Map<string, { value: T; size: number }>();
  private total = 0;

  constructor(private readonly limit: number) {}

  get(key: string): T | undefined {
    const entry = this.entries.get(key);
    if (entry && this.entries.delete(key)) this.entries.set(key, entry);
    return entry?.value;
  }

  set(key: string, value: T, bytes: number): void {
    this.delete(key);
    const size = bytes + OVERHEAD;
    if (size > this.limit) return;
    this.entries.set(key, { value, size });
    this.total += size;
    if (this.total <= this.limit) return;
    // Room is made for several more, since finding the oldest key of a much-changed map is slow.
    for (const oldest of this.entries.keys()) {
      if (this.total <= this.limit * 0.9 || oldest === key) break;
      this.delete(oldest);
    }
  }

  delete(key: string): void {
    this.total -= this.entries.get(key)?.size ?? 0;
    this.entries.delete(key);
  }
}
