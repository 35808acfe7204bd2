import { readFile } from "node:fs/promises";
import pTimeout from "p-timeout";
import { detailOf, NotewellError } from "../../../daemon/core/errors.js";
import { MEGABYTE } from "../../../daemon/core/limits.js";
import type { PdfReader, PdfText } from "../../../daemon/kernel/ports/pdf-reader.js";
import type { Rpc } from "../../../daemon/kernel/rpc.js";
import { isMissing } from "../../../daemon/node/disk/files.js";
import type { FoundFile } from "../../../daemon/node/disk/scan.js";
import type { VaultFolder } from "../../../daemon/node/disk/vault-folder.js";
import { pdfMessages } from "../../../daemon/node/pdf/messages.js";
import { hasRoomAfter, lengthOf, type Pages, textOfPages } from "../../../daemon/node/pdf/pages.js";
import { cacheFolderOf, CachedText, keyOfPdf, pruneTexts } from "../../../daemon/node/pdf/text-cache.js";
import { workerMessages } from "../messages.js";
import type { PdfApi } from "../protocol.js";

const PAGE_SECONDS = 60;
/** The file is read into Obsidian's own memory, so the limit is lower than the daemon's. */
const MAX_MEGABYTES = 200;

/** Reads PDFs with Obsidian's PDF.js, and shares the daemon's cache of their text. */
export class AppPdfReader implements PdfReader {
  private stopper = new AbortController();
  /** The files that were given up, so that each sweep does not try them again. A daemon, or a restart, does. */
  private readonly failed = new Map<string, PdfText>();

  constructor(
    private readonly vault: VaultFolder,
    private readonly app: Rpc<PdfApi>,
  ) {}

  async read({ file, size, stamp }: FoundFile): Promise<PdfText | "gone"> {
    const { signal } = this.stopper;
    try {
      return this.failed.get(file + stamp) ?? (await this.readWhole(file, size, signal));
    } catch (error) {
      if (isMissing(error)) return "gone";
      const failure = {
        key: 0,
        pages: [],
        problem: pdfMessages.readerFailed({ cause: detailOf(error) }),
        mustReread: true,
      };
      if (!signal.aborted) this.failed.set(file + stamp, failure);
      return failure;
    }
  }

  keepOnly(keys: () => ReadonlySet<number>): Promise<void> {
    return pruneTexts(this.vault, keys);
  }

  stop(): void {
    this.stopper.abort();
    this.stopper = new AbortController();
  }

  private async readWhole(file: string, size: number, signal: AbortSignal): Promise<PdfText> {
    if (size > MAX_MEGABYTES * MEGABYTE) {
      throw new NotewellError("too-large", workerMessages.pdfNeedsDaemon({ limit: MAX_MEGABYTES }));
    }
    const key = keyOfPdf(await readFile(file));
    const cached = new CachedText(cacheFolderOf(this.vault), key);
    const known = cached.text();
    if (known) return known;
    const text = { key, ...(await this.extract(file, signal).finally(() => void this.app.closePdf.asEvent())) };
    // The app's copy may lack what the daemon's has, so only a clean result is kept for both.
    if (!text.problem) cached.save(text);
    return text;
  }

  private async extract(file: string, signal: AbortSignal): Promise<Omit<PdfText, "key">> {
    const pages: Pages = [];
    const inTime = <T>(work: Promise<T>) => {
      const message = new NotewellError(
        "too-large",
        pdfMessages.tooSlow({ page: pages.length + 1, seconds: PAGE_SECONDS }),
      );
      return pTimeout(work, { milliseconds: PAGE_SECONDS * 1000, message, signal });
    };
    const count = await inTime(this.app.openPdf(this.vault.pathOf(file)!));
    if (count === "locked") return { pages: [], problem: pdfMessages.locked() };
    for (let length = 0; pages.length < count && hasRoomAfter(pages, length); length += lengthOf(pages.at(-1)!)) {
      pages.push(await inTime(this.app.pdfLines(pages.length + 1)));
    }
    return textOfPages(pages, pages.length < count ? pdfMessages.tooLong({ pages: pages.length }) : undefined);
  }
}
