const LINK_TO_WEB = /\]\((?=\s*<?(?:[a-z][a-z\d+.-]{0,20}:|[/\\]{2}))/gi;
const SCHEME_AND_HOST = /(?:\b[a-z][a-z\d+-]{0,20}:[/\\]{2}|\bhttps?:|\bwww\.)[^\s/)\]]*/gi;

/**
 * Breaks every web address, as in `https[:]//example[.]org/page`. A reader can still see and mend it, but no preview or
 * slip of the finger fetches it, which would send whatever words a model had put in it.
 */
export const withoutAddresses = (text: string) =>
  text.replace(LINK_TO_WEB, "] (").replace(SCHEME_AND_HOST, (start) => start.replace(/[:.]/g, "[$&]"));
