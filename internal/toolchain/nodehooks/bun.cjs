// Bun loads this file before its tests. It writes its report at the very end, so this says which test is running.
"use strict";
const { afterEach, beforeEach, expect } = require("bun:test");
const { appendFileSync, existsSync } = require("node:fs");
const path = require("node:path");
const run = require("./run.cjs");

function main(call, ownCI) {
  if (ownCI) process.env.CI = ownCI.slice(1);
  else delete process.env.CI;
  delete process.env.ZL_BUN_CI;
  run.hideFromChildren();
  // This file says that there were tests to load, and lists the snapshot files that they lack.
  const loaded = path.join(__dirname, `${call}.loaded`);
  appendFileSync(loaded, "");

  const report = run.Report.join(`${call}.jsonl`);
  let running = [];
  let lastFile;
  beforeEach(() => {
    const snapshots = path.join(path.dirname(Bun.main), "__snapshots__", `${path.basename(Bun.main)}.snap`);
    if (Bun.main !== lastFile && !existsSync(snapshots)) appendFileSync(loaded, `${snapshots}\n`);
    lastFile = Bun.main;
    const test = { file: Bun.main, titles: titlesOf(Bun.main, expect.getState?.().currentTestName) };
    running.push(test);
    report.began({ ...test, line: run.lineOfTitle(test.file, test.titles.at(-1)) });
  });
  afterEach(() => {
    for (const test of running) report.left(test);
    running = [];
  });
}

// Bun joins the titles with spaces, so the source has to tell where each group's title ends.
function titlesOf(file, name) {
  if (!name) return [];
  const groups = Array.from(run.readSource(file).matchAll(/\bdescribe[.\w]*\(\s*(["'`])(.*?)\1/g), (found) => found[2]);
  const titles = [];
  while (!run.lineOfTitle(file, name)) {
    const group = groups.find((title) => name.startsWith(`${title} `));
    if (group === undefined) break;
    titles.push(group);
    name = name.slice(group.length + 1);
  }
  return [...titles, name];
}

if (process.env.ZL_BUN_CALL) main(process.env.ZL_BUN_CALL, process.env.ZL_BUN_CI ?? `=${process.env.CI}`);
