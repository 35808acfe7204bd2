import FlatQueue from "flatqueue";

/** Collects the items with the highest scores. */
export class Best<Item extends { score: number }> {
  /** An item that scores less than this is not among the best. One that scores the same may be. */
  floor = 0;
  private readonly items: Item[] = [];
  private readonly bestScores = new FlatQueue<undefined>();

  constructor(
    private readonly limit: number,
    private readonly settleTie: (a: Item, b: Item) => number,
  ) {}

  add(item: Item): void {
    this.items.push(item);
    this.bestScores.push(undefined, item.score);
    if (this.bestScores.length > this.limit) this.bestScores.pop();
    if (this.bestScores.length === this.limit) this.floor = this.bestScores.peekValue()!;
  }

  inOrder(): Item[] {
    return this.items
      .filter(({ score }) => score >= this.floor)
      .sort((a, b) => b.score - a.score || this.settleTie(a, b))
      .slice(0, this.limit);
  }
}
