/** Collects the items with the highest scores, without sorting those that cannot be among them. */
export class Best<Item extends { score: number }> {
  /** An item that scores less than this is not among the best. One that scores the same may be. */
  floor = 0;
  private readonly items: Item[] = [];

  constructor(
    private readonly limit: number,
    private readonly settleTie: (a: Item, b: Item) => number,
  ) {}

  add(item: Item): void {
    if (this.items.push(item) < (this.floor === 0 ? 1 : 2) * this.limit) return;
    this.floor = this.inOrder().at(-1)!.score;
  }

  inOrder(): Item[] {
    this.items.sort((a, b) => b.score - a.score || this.settleTie(a, b)).splice(this.limit);
    return this.items;
  }
}
