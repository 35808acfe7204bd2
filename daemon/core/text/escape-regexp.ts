/** A pattern that matches exactly this text. `RegExp.escape` is missing from Node 20 and from older phones. */
export const escapeRegExp = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
