/** A link whose words hide its address, written so that neither is lost. */
export function markdownLink(words: string, address: string): string {
  if (!words || words === address) return address;
  return `[${words.replace(/[[\]]/g, "\\$&")}](${/[\s()]/.test(address) ? `<${address}>` : address})`;
}
