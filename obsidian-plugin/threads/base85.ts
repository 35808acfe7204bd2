/** The digits are the characters from `(` to `}`, without the backslash. */
const [FIRST, BACKSLASH] = [0x28, 0x5c];

/** The text starts with the number of bytes and a space. Base 64 would make `main.js` too large for Obsidian Sync. */
export function fromBase85(text: string): Uint8Array {
  const start = text.indexOf(" ") + 1;
  const view = new DataView(new ArrayBuffer(((text.length - start) / 5) * 4));
  for (let at = start, offset = 0; at < text.length; offset += 4) {
    let value = 0;
    for (const end = at + 5; at < end; at++) {
      const code = text.charCodeAt(at);
      value = value * 85 + code - FIRST - (code > BACKSLASH ? 1 : 0);
    }
    view.setUint32(offset, value);
  }
  return new Uint8Array(view.buffer, 0, Number(text.slice(0, start)));
}
