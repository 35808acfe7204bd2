import { shortHash } from "./hash.js";

/** What follows an address's start. Brackets count only in pairs, and the punctuation of a sentence never ends it. */
const REST = `(?:[^\\s<>()[\\]"\`|，。、；：！？（）「」“”]|\\([^\\s()]{0,200}\\)){0,2000}`;
const CLOSING_MARKS = /[.,;:!?'*]{1,9}$/;
const WEB_ADDRESS = new RegExp(`https?://${REST}`, "g");
/** People also leave out the scheme when they type one. Letter case matters, since "ASP.NET/C#" is none. */
const TYPED_ADDRESS = new RegExp(
  `\\b(?:https?://|www\\.|(?:[\\w-]{1,63}\\.){1,5}(?:com|org|net|io|dev|cn)/)${REST}`,
  "g",
);
/** The address of a Markdown or HTML link, which a reader does not see. */
const LINK_TARGET = new RegExp(`(?:\\]\\(|href=")(${REST})`, "g");
const PICTURE = /^data:|\.(?:png|jpe?g|gif|svg|webp|avif|bmp)(?:$|[?#])/i;
const SCHEME = /^(?:[a-z][a-z0-9+.-]{0,30}:\/{0,2})?(?:www\.)?/i;
const TRACKING = /[?&](?:utm_\w+|fbclid|gclid|spm)=[^&]*/g;

export function webAddressesIn(markdown: string): string[] {
  if (!markdown.includes("://")) return [];
  return (markdown.match(WEB_ADDRESS) ?? []).map((address) => address.replace(CLOSING_MARKS, ""));
}

export function linkTargetsIn(markdown: string): string[] {
  if (!markdown.includes("](") && !markdown.includes("href=")) return [];
  return [...markdown.matchAll(LINK_TARGET)].map((link) => link[1]!).filter((target) => !PICTURE.test(target));
}

/** Parts a query into its addresses and the rest. */
export function splitAddresses(query: string): { addresses: string[]; rest: string } {
  const addresses = (query.match(TYPED_ADDRESS) ?? []).map((address) => address.replace(CLOSING_MARKS, ""));
  return { addresses, rest: addresses.length > 0 ? query.replace(TYPED_ADDRESS, " ") : query };
}

function decoded(address: string): string {
  try {
    return address.includes("%") ? decodeURIComponent(address) : address;
  } catch {
    // A stray percent sign is part of the address.
    return address;
  }
}

/** A term that is the same for the usual ways to write one page's address. No word has such a term. */
export function addressTermOf(address: string): string {
  const page = address.replace(SCHEME, "").split("#")[0]!.replace(TRACKING, "");
  return `:${shortHash(decoded(page.replace(/\/?[?&]/, "?").replace(/\/$/, "")).toLowerCase())}`;
}

/** The part of an address that names something: without "https", "www", "com", "html" and parameters. */
export function namesInAddress(address: string): string {
  const names = address.replace(SCHEME, "").split(/[?#]/)[0]!;
  return decoded(names.replace(/\.[a-z]{2,5}(?=\/|$)/g, ""));
}
