import { deflateSync } from "node:zlib";

const FONTS = [
  "/Latin << /Type /Font /Subtype /Type1 /BaseFont /Courier /Encoding /WinAnsiEncoding >>",
  // As in many Chinese files, the font is not included, and its characters are known only through standard maps.
  `/Song << /Type /Font /Subtype /Type0 /BaseFont /STSong-Light /Encoding /UniGB-UCS2-H /DescendantFonts [
    << /Type /Font /Subtype /CIDFontType0 /BaseFont /STSong-Light /DW 1000
       /CIDSystemInfo << /Registry (Adobe) /Ordering (GB1) /Supplement 4 >>
       /FontDescriptor << /Type /FontDescriptor /FontName /STSong-Light /Flags 6 >> >> ] >>`,
].join("\n");

/** Draws lines one below the other. A Latin letter is 0.6 of the size wide. An empty line leaves a gap. */
export function drawn(lines, { x = 72, y = 700, size = 10, spacing = 0 } = {}) {
  const shown = (text) =>
    /\p{sc=Han}/u.test(text)
      ? `/Song ${size} Tf <${Buffer.from(text, "utf16le").swap16().toString("hex")}> Tj`
      : `/Latin ${size} Tf <${Buffer.from(text, "latin1").toString("hex")}> Tj`;
  return lines.map((text, at) => `BT ${spacing} Tc ${x} ${y - at * 1.2 * size} Td ${shown(text)} ET\n`).join("");
}

export const stream = (entries, content) =>
  `<< ${entries} /Length ${content.length} >>\nstream\n${content.toString("latin1")}\nendstream`;

/**
 * A PDF with one page for each content, which is drawing commands or `{ object }`. The `objects` are numbered from 3,
 * and a page can draw object 3 as `/Form`. With `isPlain` the file is all ASCII, and so also valid as text.
 */
export function pdfOf(contents, { objects = [], trailer = "", isPlain = false } = {}) {
  const first = 3 + objects.length;
  const resources = `<< /Font << ${FONTS} >> ${objects.length > 0 ? "/XObject << /Form 3 0 R >>" : ""} >>`;
  const all = [
    "<< /Type /Catalog /Pages 2 0 R >>",
    `<< /Type /Pages /Count ${contents.length} /Kids [${contents.map((_, at) => `${first + 2 * at} 0 R`).join(" ")}] >>`,
    ...objects,
    ...contents.flatMap((content, at) => [
      `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Resources ${resources} /Contents ${first + 2 * at + 1} 0 R >>`,
      content.object ?? (isPlain ? stream("", content) : stream("/Filter /FlateDecode", deflateSync(content))),
    ]),
  ];
  let [body, table] = ["%PDF-1.4\n", `xref\n0 ${all.length + 1}\n0000000000 65535 f \n`];
  all.forEach((object, at) => {
    table += `${String(body.length).padStart(10, "0")} 00000 n \n`;
    body += `${at + 1} 0 obj\n${object}\nendobj\n`;
  });
  const end = `trailer\n<< /Size ${all.length + 1} /Root 1 0 R ${trailer} >>\nstartxref\n${body.length}\n%%EOF\n`;
  return Buffer.from(body + table + end, "latin1");
}

/** A PDF with one line on each page. */
export const pdfSaying = (...lines) => pdfOf(lines.map((line) => drawn([line])));

/** Its second page draws a form that draws the next ten times, and so on, which would take years. */
export function endlessPdf(firstPage) {
  const objects = Array.from({ length: 15 }, (_, at) =>
    stream(
      `/Subtype /Form /BBox [0 0 612 792] /Resources << /Font << ${FONTS} >> /XObject << /Form ${at + 4} 0 R >> >>`,
      at < 14 ? "/Form Do ".repeat(10) : drawn(["x"]),
    ),
  );
  return pdfOf([drawn([firstPage]), "/Form Do"], { objects });
}

/** A command waits only so long for PDFs, which a busy computer may exceed. */
export async function withPdfsRead(vault) {
  await vault.engine.indexer.refresh();
  await vault.engine.indexer.pdfs.readAll();
  return vault;
}
