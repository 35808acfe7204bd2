import { readdirSync, readFileSync, statSync, utimesSync } from "node:fs";
import { deflateSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { english } from "../../daemon/core/i18n.js";
import { MEGABYTE } from "../../daemon/core/limits.js";
import { installation } from "../../daemon/node/installation.js";
import { PdfProcess } from "../../daemon/node/pdf/pdf-process.js";
import { CachedText, keyOfPdf } from "../../daemon/node/pdf/text-cache.js";
import { drawn, endlessPdf, pdfOf, pdfSaying, stream, withPdfsRead } from "../support/pdf.js";
import { notesIn } from "../support/vault.js";

const CACHE = ".notewell/cache/pdf";
const MANUAL = pdfSaying("Unpack the kiln with care.", "Replace the thermocouple after two hundred firings.");

function readerOf(vault, limits) {
  const reader = new PdfProcess(vault.vaultFolder, installation.pdfWorker, limits);
  onTestFinished(() => reader.stop());
  return (path) => reader.read({ file: vault.file(path), size: statSync(vault.file(path)).size });
}

test("a PDF is found by its text, in English and Chinese, and the result names its page", async () => {
  const vault = await withPdfsRead(
    notesIn({
      "Papers/Manual.PDF": MANUAL,
      "窑炉.pdf": pdfOf([drawn(["热电偶使用两百次以后就应当", "更换，否则读数偏低。"], { spacing: 2 })]),
      "Studio.md": "The fan is above the door.\n",
    }),
  );

  expect((await vault.recall({ query: "thermocouple" })).results).toMatchObject([
    { path: "Papers/Manual.PDF", kind: "pdf", page: 2, text: "Replace the thermocouple after two hundred firings." },
  ]);
  expect((await vault.recall({ query: "热电偶" })).results).toMatchObject([
    { path: "窑炉.pdf", page: 1, text: "热电偶使用两百次以后就应当更换，否则读数偏低。" },
  ]);
  expect(await vault.status()).toMatchObject({ notes: 1, indexing: false, skipped: [] });
});

test("a PDF's text gives no links or tags, and an excluded PDF or a skill's is not searched", async () => {
  const vault = await withPdfsRead(
    notesIn({
      "Paper.pdf": pdfSaying("#remember that [[Studio]] has a thermocouple"),
      "Old/Manual.pdf": MANUAL,
      "Notewell/Skills/fire/Manual.pdf": MANUAL,
      ".obsidian/app.json": JSON.stringify({ userIgnoreFilters: ["Old/"] }),
      "Studio.md": "See [[Paper.pdf]].\n",
    }),
  );

  expect(await vault.paths("thermocouple", { routes: ["keyword"] })).toEqual(["Paper.pdf"]);
  expect(await vault.links({ path: "Paper.pdf" })).toMatchObject({ links: [], tags: [], backlinks: ["Studio.md"] });
});

test("a scanned, locked or damaged PDF is named with its reason, and stops nothing", async () => {
  const lock = `/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <${"ab".repeat(32)}> /U <${"cd".repeat(32)}> >> /ID [<01> <01>]`;
  const vault = await withPdfsRead(
    notesIn({
      "cut.pdf": MANUAL.subarray(0, 90),
      "empty.pdf": "",
      "good.pdf": MANUAL,
      "locked.pdf": pdfOf([drawn(["Secret"])], { trailer: lock }),
      "scan.pdf": pdfOf(["0 0 612 792 re f"]),
    }),
  );

  expect((await vault.status()).skipped).toEqual([
    { path: "cut.pdf", reason: expect.stringContaining("damaged") },
    { path: "empty.pdf", reason: expect.stringContaining("damaged") },
    { path: "locked.pdf", reason: expect.stringContaining("password") },
    { path: "scan.pdf", reason: expect.stringContaining("OCR") },
  ]);
  expect(await vault.paths("thermocouple")).toEqual(["good.pdf"]);
});

test("a PDF's text is extracted once, whatever happens to its name, its time or the index", async () => {
  const vault = await withPdfsRead(notesIn({ "Manual.pdf": MANUAL }));
  await vault.close();
  const cached = () => readdirSync(vault.file(CACHE)).map((name) => statSync(vault.file(`${CACHE}/${name}`)).ctimeMs);
  const before = cached();
  vault.rename("Manual.pdf", "Kiln.pdf");
  utimesSync(vault.file("Kiln.pdf"), new Date(2020, 0, 1), new Date(2020, 0, 1));

  const reopened = await withPdfsRead(vault.open());

  expect(await reopened.paths("thermocouple")).toEqual(["Kiln.pdf"]);
  expect([before.length, cached()]).toEqual([1, before]);
  expect(readFileSync(vault.file("Kiln.pdf"))).toEqual(MANUAL);
});

test("the text of a replaced or deleted PDF leaves the results and the cache", async () => {
  const vault = await withPdfsRead(notesIn({ "Manual.pdf": MANUAL }));

  vault.write("Manual.pdf", pdfSaying("Oil the hinges."));
  await withPdfsRead(vault);
  expect([await vault.paths("thermocouple"), await vault.paths("hinges")]).toEqual([[], ["Manual.pdf"]]);

  vault.remove("Manual.pdf");
  await vault.reindex();
  expect(readdirSync(vault.file(CACHE))).toEqual([]);
});

test("a deleted PDF's text leaves the cache when only its own path is scanned, as by a daemon", async () => {
  const vault = await withPdfsRead(notesIn({ "Manual.pdf": MANUAL }));

  vault.remove("Manual.pdf");
  await vault.reindex("Manual.pdf");

  expect(readdirSync(vault.file(CACHE))).toEqual([]);
});

test("while a daemon is stuck on a PDF, edits are indexed and searches say what is missing", async () => {
  const vault = notesIn({ "Endless.pdf": endlessPdf("Start"), "Studio.md": "See [[Endless.pdf]].\n" });
  vault.engine.daemon = { pid: process.pid, url: "" };
  await vault.engine.index.ready();
  vault.engine.indexer.pdfs.keepReading();

  vault.write("Glaze.md", "Celadon needs a reducing fire.\n");
  await vault.reindex("Glaze.md");

  const { results, notices } = await vault.recall({ query: "celadon", routes: ["keyword"] });
  expect(results).toMatchObject([{ path: "Glaze.md" }]);
  expect(notices).toEqual(["PDFs are still being read, so 1 PDF was not searched."]);
  expect((await vault.links({ path: "Studio.md" })).links).toEqual(["Endless.pdf"]);
  expect(await vault.status()).toMatchObject({ indexing: true, progress: { task: "pdfs", done: 0, total: 1 } });
});

test("a page that takes too much time or memory is given up, and the pages and files around it are kept", async () => {
  const swelling = stream(
    "/Filter [/FlateDecode /RunLengthDecode]",
    deflateSync(Buffer.alloc(16 * MEGABYTE, "\x81 ", "latin1")),
  );
  const vault = notesIn({
    "slow.pdf": endlessPdf("Start"),
    "big.pdf": pdfOf([{ object: swelling }]),
    "ok.pdf": MANUAL,
  });

  const slow = await readerOf(vault, { pageSeconds: 3, memoryBytes: 1024 * MEGABYTE })("slow.pdf");
  const read = readerOf(vault, { pageSeconds: 60, memoryBytes: 300 * MEGABYTE });

  expect(english(slow.problem)).toContain("page 2 was not read after 3 seconds");
  expect(slow.pages).toEqual([[{ text: "Start" }]]);
  expect(english((await read("big.pdf")).problem)).toContain("too much memory");
  expect(await read("ok.pdf")).toMatchObject({ problem: undefined, pages: { length: 2 } });
});

test("reading goes on from the page where an earlier command stopped", async () => {
  const vault = notesIn({ "Manual.pdf": MANUAL });
  const earlier = { text: "From the earlier command.", left: 72, right: 200, y: 700, size: 10 };
  new CachedText(vault.file(CACHE), keyOfPdf(MANUAL)).log({ page: 1, lines: [earlier] });

  expect((await readerOf(vault)("Manual.pdf")).pages.flat()).toEqual([
    { text: "From the earlier command." },
    { text: "Replace the thermocouple after two hundred firings." },
  ]);
});
