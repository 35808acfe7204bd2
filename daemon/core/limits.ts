export const MEGABYTE = 1024 * 1024;

/** The default embedding model's download, in millions of bytes. */
export const MODEL_DOWNLOAD_MEGABYTES = 220;

export const LIMITS = {
  noteBytes: 10 * MEGABYTE,
  pdfBytes: 1024 * MEGABYTE,
  /** Of a longer PDF, only the beginning is searched. */
  pdfPages: 20_000,
  pdfCharacters: 10_000_000,
  requestBytes: MEGABYTE,
  committedFileBytes: 50 * MEGABYTE,
  propertiesCharacters: 100_000,
  memoryCharacters: 10_000,
  queryCharacters: 100_000,
  /** The longest comment in feedback on a skill. */
  commentCharacters: 1000,
  /** One line of a transcript, or one conversation of an export. */
  recordBytes: 50 * MEGABYTE,
  results: 200,
};
