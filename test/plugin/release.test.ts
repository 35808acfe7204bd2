import { readFileSync } from "node:fs";
import { expect, test } from "vitest";

const script = readFileSync("dist/plugin/main.js", "utf8");
const jsonIn = (file) => JSON.parse(readFileSync(file, "utf8"));
const noticesAt = script.lastIndexOf("/*! This file holds code");
/** A packed part is its size and then base 85, in which any run of marks can occur. */
const PACKED = /\/\/\d+ [(-[\]-}]+$/gm;
const code = script.slice(0, noticesAt).replace(PACKED, "");

test("the manifest names this version, and allows phones", () => {
  const [manifest, { version }] = [jsonIn("dist/plugin/manifest.json"), jsonIn("package.json")];
  expect(manifest).toMatchObject({ id: "notewell", version, isDesktopOnly: false });
  expect(jsonIn("versions.json")[version]).toBe(manifest.minAppVersion);
});

// A developer's quick build is packed loosely.
test.skipIf(process.env.NOTEWELL_PACK_LEVEL)("main.js is small enough for Obsidian Sync to carry", () => {
  expect(Buffer.byteLength(script)).toBeLessThan(5_000_000);
});

test("outside its packed parts, main.js needs nothing that a phone lacks", () => {
  expect(/[^\0-\x7f]/.test(script)).toBe(false);
  expect(code.length).toBeLessThan(1_000_000);
  expect(new Set([...code.matchAll(/\brequire\("([^"]*)"\)/g)].map(([, name]) => name))).toEqual(
    new Set(["obsidian", "@codemirror/state", "@codemirror/view"]),
  );
  // An older iPhone cannot parse a lookbehind. The YAML library tries two, and does without them where they fail.
  expect(code.replace(/try\{[^{}]*\}/g, "").match(/.{0,40}\(\?<[=!].{0,40}/g)).toBeNull();
});

test("main.js ends with the licence notices of what the main thread and the workers bundle", () => {
  const notices = script.slice(noticesAt);
  const bundled = "onnxruntime-web fzstd birpc zod yaml buffer idb-keyval feedsmith @mozilla/readability turndown";
  for (const name of bundled.split(" ")) {
    const { version, license } = jsonIn(`node_modules/${name}/package.json`);
    expect(notices).toContain(`\n${name} ${version} (${license})`);
  }
  for (const terms of ["Permission is hereby granted, free of charge", "Apache License"]) {
    expect(notices).toContain(terms);
  }
  expect(notices).toMatch(/\nonnxruntime-web .* Microsoft Corporation\n\n.* Eigen \(MPL-2\.0/);
  expect(notices.indexOf("*/")).toBe(notices.trimEnd().length - 2);
});
