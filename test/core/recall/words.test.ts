import { describe, expect, test } from "vitest";
import { matchKeywords } from "../../../daemon/core/recall/by-keyword.js";
import { queryTermsOf, termsOf } from "../../../daemon/core/recall/terms.js";
import { catalogOf, put, recallIn } from "../../support/catalog.js";

const OTHER = { "Other.md": "Lentils and soap." };

async function search(notes, query) {
  const reply = await recallIn(await catalogOf({ ...OTHER, ...notes }), { query, routes: ["keyword"] });
  return { ...reply, paths: reply.results.map(({ path }) => path) };
}

const pathsFor = async (notes, query) => (await search(notes, query)).paths;
const numbered = (count, path, text) =>
  Object.fromEntries(Array.from({ length: count }, (_, at) => [path.replace("#", at), `${text} Item ${at}.`]));

describe("spellings", () => {
  test.each([
    ["圖書館", "图书馆"],
    ["頭髮", "头发"],
    ["出發", "出发"],
    ["這裡", "這裏"],
    ["看著", "看着"],
    ["衞生", "卫生"],
    ["瞭解", "了解"],
    ["葛\u{e0100}城", "葛城"],
    ["مَكْتَبَةٍ", "مكتبه"],
    ["قهـــوة", "قهوة"],
    ["إسلام", "اسلام"],
    ["ٱلكتاب", "الکتاب"],
    ["٢٠٣١", "2031"],
    ["שָׁלוֹם", "שלום"],
    ["STRAẞE", "strasse"],
    ["Łódź", "lodz"],
    ["Ærø", "aero"],
    ["cœur", "coeur"],
    ["Đà Nẵng", "da nang"],
    ["Diyarbakır", "DİYARBAKIR"],
    ["Þórður", "thordur"],
    ["ΟΔΟΣ", "οδός"],
    ["ｶﾞｲﾄﾞ", "ガイド"],
  ])("%s and %s are one word", (one, other) => {
    expect(termsOf(one)).toEqual(termsOf(other));
  });

  test.each([
    ["काम", "कम"],
    ["ข้าว", "ขาว"],
    ["かぎ", "かき"],
    ["欠", "缺"],
    ["么", "幺"],
  ])("%s and %s stay apart", (one, other) => {
    expect(termsOf(one)).not.toEqual(termsOf(other));
  });

  test("a query's words are kept as they were typed", () => {
    const words = queryTermsOf("Fuß… Łódź, حَدِيقَةٌ 電腦 ｶﾞｽ น้ำตา iPhone").filter(({ isFragment }) => !isFragment);

    expect(words.map(({ word }) => word)).toEqual(["Fuß", "Łódź", "حَدِيقَةٌ", "電腦", "ｶﾞｽ", "น้ำตา", "iPhone"]);
  });

  test("stop words are left out in traditional characters too", () => {
    expect(queryTermsOf("這個 茶").map(({ word }) => word)).not.toContain("這個");
  });

  test("a reason quotes the query, though the note has the other characters", async () => {
    const { results } = await search({ "A.md": "图书馆周六闭门。" }, "圖書館");

    expect(results[0].why[0].detail).toBe('matches "圖書館"');
  });
});

describe("scripts without spaces", () => {
  test.each([
    ["Thai", "ห้องสมุด", "พรุ่งนี้ฉันจะไปห้องสมุดกับเพื่อน", "วันนี้ฝนตกหนักมาก"],
    ["Lao", "ຕະຫຼາດ", "ມື້ອື່ນຂ້ອຍຈະໄປຕະຫຼາດເຊົ້າ", "ມື້ນີ້ຝົນຕົກໜັກ"],
    ["Khmer", "បណ្ណាល័យ", "ខ្ញុំទៅបណ្ណាល័យថ្ងៃស្អែក", "ថ្ងៃនេះភ្លៀងខ្លាំង"],
    ["Burmese", "စာကြည့်တိုက်", "မနက်ဖြန်စာကြည့်တိုက်ကိုသွားမယ်", "ဒီနေ့မိုးရွာတယ်"],
  ])("a %s word is found inside a sentence", async (_, word, holding, without) => {
    const { paths, results } = await search({ "A.md": holding, "B.md": without }, word);

    expect(paths).toEqual(["A.md"]);
    expect(results[0].why[0].detail).toBe(`matches "${word}"`);
  });
});

describe("identifiers", () => {
  test.each([
    ["fetchOverdueInvoices", "overdue invoice"],
    ["fetchOverdueInvoices", "fetchoverdueinvoices"],
    ["parseXMLManifest", "xml"],
    ["HTTPServer", "server"],
    ["listURLsFast", "urls"],
    ["base64Encode", "base64"],
    ["größeÄndern", "ändern"],
    ["purge_stale_sessions", "purgeStaleSessions"],
  ])("%s is found by %s", async (identifier, query) => {
    expect(await search({ "A.md": `Call ${identifier} daily.` }, query)).toMatchObject({
      paths: ["A.md"],
      notices: [],
    });
  });

  test.each(["JavaScript", "iPhone"])("%s scores the same in any letter case", async (name) => {
    const catalog = await catalogOf({ ...OTHER, "A.md": `I like ${name}.`, "B.md": `I like ${name.toLowerCase()}.` });
    const scores = [];

    for (const query of [name, name.toLowerCase()]) {
      const { hits } = await matchKeywords(catalog, queryTermsOf(query), () => true);
      scores.push(...[...hits.values()].map(({ score }) => score));
    }

    expect(scores).toEqual(Array(4).fill(scores[0]));
  });

  test("half of a product's name counts for less than the word, and a name does not find its halves", async () => {
    const notes = { "A.md": "JavaScript, more JavaScript.", "B.md": "We moved the old billing service to Java." };

    expect((await pathsFor(notes, "java"))[0]).toBe("B.md");
    expect(await pathsFor(notes, "JavaScript")).toEqual(["A.md"]);
  });
});

describe("compounds", () => {
  test.each([
    ["Die Hausratversicherung läuft aus.", "Versicherung"],
    ["Die Einkommensteuer ist fällig.", "Steuer"],
    ["Termin beim Zahnarzt.", "Arzt"],
    ["Die Haustür ist neu, der Türschlüssel nicht.".normalize("NFD"), "Schlüssel"],
    ["De zorgverzekering is niet duur.", "verzekering"],
    ["Renew the Hausratversicherung in March.", "Versicherung"],
  ])("%s is found by %s, with no notice", async (text, query) => {
    expect(await search({ "A.md": text }, query)).toMatchObject({ paths: ["A.md"], notices: [] });
  });

  test("they come after the notes that have the word by itself", async () => {
    const notes = { "A.md": "Die Hausratversicherung läuft aus.", "B.md": "Die Versicherung hat gezahlt." };

    expect(await pathsFor(notes, "Versicherung")).toEqual(["B.md", "A.md"]);
  });

  test("a word that stands nowhere alone finds the compounds that it starts and ends", async () => {
    const notes = { "A.md": "Die Hausratversicherung läuft aus.", "B.md": "Wo ist die Versicherungsnummer?" };

    expect((await pathsFor(notes, "Versicherung")).sort()).toEqual(["A.md", "B.md"]);
  });

  test.each(["port", "ration", "national", "standing"])("the English %s finds no longer word", async (query) => {
    const notes = { "A.md": "Transport of the next generation.", "B.md": "International understanding at MIT" };

    expect(await pathsFor(notes, query)).toEqual([]);
  });
});

describe("folders", () => {
  const CLIENTS = {
    "Clients/Halvorsen/Kickoff.md": "We agreed on the budget.",
    "Clients/Okonkwo/Kickoff.md": "We agreed on a smaller budget, in two stages.",
  };

  test("a folder tells namesakes apart, also when many notes mention it", async () => {
    const days = { ...numbered(12, "Call #.md", "Called Okonkwo."), ...numbered(40, "Day #.md", "Rain all day.") };
    const paths = await pathsFor({ ...CLIENTS, ...days }, "Okonkwo kickoff");

    expect(paths[0]).toBe("Clients/Okonkwo/Kickoff.md");
  });

  test("a note that holds the word comes before one that only lies in its folder", async () => {
    const paths = await pathsFor({ ...CLIENTS, "Call.md": "Halvorsen rang about the roof." }, "Halvorsen");

    expect(paths).toEqual(["Call.md", "Clients/Halvorsen/Kickoff.md"]);
  });

  test("a folder that holds much of the vault finds nothing, and neither do Notewell's own", async () => {
    const notes = { ...numbered(8, "thoughts/#.md", "Rain."), "Notewell/Topics/Tea/Oolong.md": "Cooler water." };

    for (const query of ["thoughts", "topics", "notewell"]) expect(await pathsFor(notes, query)).toEqual([]);
    expect(await pathsFor(notes, "tea")).toEqual(["Notewell/Topics/Tea/Oolong.md"]);
  });

  test("removed notes leave no trace in the scores", async () => {
    const notes = { ...CLIENTS, "Call.md": "Halvorsen rang." };
    const edited = await catalogOf({ "Halvorsen/Old.md": "Halvorsen left.", "Call.md": notes["Call.md"] });
    (await put(edited, CLIENTS)).remove(["Halvorsen/Old.md"]);

    expect(await recallIn(edited, { query: "Halvorsen" })).toEqual(
      await recallIn(await catalogOf(notes), { query: "Halvorsen" }),
    );
  });
});

describe("link addresses", () => {
  const LINKS = {
    "A.md": "Try [this tool](https://github.com/foo/bar-baz) for the job.",
    "B.md": "And [that one](https://github.com/foo/quux), or https://example.com/a?id=7.",
    "C.md": "见[条目](https://zh.wikipedia.org/wiki/%E8%8B%8D%E9%B9%AD_(%E9%B8%9F))。",
  };

  test.each([
    ["bar-baz", "A.md"],
    ["https://github.com/foo/bar-baz", "A.md"],
    ["http://www.GitHub.com/foo/bar-baz/?utm_source=x#readme", "A.md"],
    ["github.com/foo/bar-baz", "A.md"],
    ["https://github.com/foo/bar-baz/issues", "A.md"],
    ["https://example.com/a?id=7", "B.md"],
    ["苍鹭", "C.md"],
    ["https://zh.wikipedia.org/wiki/苍鹭_(鸟)", "C.md"],
  ])("%s finds %s first", async (query, path) => {
    expect((await pathsFor(LINKS, query))[0]).toBe(path);
  });

  test("the reason is the address, and not its pieces", async () => {
    const { results } = await search(LINKS, "https://github.com/foo/bar-baz");

    expect(results.map(({ why }) => why[0].detail)).toEqual(['matches "https://github.com/foo/bar-baz"']);
  });

  test("an address adds nothing to a passage's length, and what all addresses share finds nothing", async () => {
    const catalog = await catalogOf({ "A.md": LINKS["A.md"], "B.md": "Try this tool for the job." });

    expect(catalog.note("A.md").lengthAt(0)).toBe(catalog.note("B.md").lengthAt(0));
    for (const query of ["https", "com"]) expect((await recallIn(catalog, { query })).results).toEqual([]);
  });

  test("a word that the notes often use is looked for in addresses only as part of a name", async () => {
    const notes = { ...LINKS, ...numbered(11, "Day #.md", "Met at the bar.") };
    const { hits } = await matchKeywords(await catalogOf(notes), queryTermsOf("bar"), () => true);

    expect([...hits.keys()].map(({ path }) => path)).not.toContain("A.md");
    expect((await pathsFor(notes, "bar-baz"))[0]).toBe("A.md");
  });
});
