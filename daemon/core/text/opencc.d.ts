declare module "opencc-js/dict/*" {
  /** Pairs of a character and what it converts to. A space divides each pair, and a bar divides the pairs. */
  const pairs: string;
  export default pairs;
}
