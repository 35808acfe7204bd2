/**
 * Changes a scrolled list without moving what the user is looking at: the row with the focus, or else the first row in
 * view that outlives the change. Safari does not do this by itself, and other browsers know nothing of the focus.
 */
export function keepInPlace(scroller: Element | null, rows: HTMLElement[], change: () => void): void {
  if (!scroller) return change();
  const view = scroller.getBoundingClientRect();
  const hasFocus = (row: HTMLElement) => row.contains(row.doc.activeElement);
  const inView = rows
    .map((row) => ({ row, box: row.getBoundingClientRect() }))
    .filter(({ box }) => box.bottom > view.top && box.top < view.bottom);
  // At the very top, the user is looking at the start of the list, whatever comes to stand there.
  const anchors = [...inView.filter(({ row }) => hasFocus(row)), ...(scroller.scrollTop > 0 ? inView : [])];
  change();
  const anchor = anchors.find(({ row }) => row.isConnected);
  if (anchor) scroller.scrollTop += anchor.row.getBoundingClientRect().top - anchor.box.top;
}
