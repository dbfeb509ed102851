// Reports for the process of node --test, which starts a process for each test file.
"use strict";
const fs = require("node:fs");
const path = require("node:path");
const listen = require("./nodetest_events.cjs");
const run = require("./run.cjs");

const loadError = /SyntaxError|ERR_MODULE_NOT_FOUND|Cannot find (module|package)/;
const defaultTestFile = /(?:^|\/)(?:test\/.*|test|test-[^/]*|[^/]*[._-]test)\.[cm]?[jt]s$/;
const maxStderr = 4000;

module.exports = function hookNodeTest() {
  const report = new run.Report("node --test");
  if (run.selected) selectFiles(report);
  process.env.ZL_NODE_TEST_PARENT = `${__dirname} ${process.pid} ${path.basename(report.path)}`;

  const titles = [];
  const stderr = new Map();
  listen((type, data) => {
    const file = data?.file && run.absolute(data.file);
    if (type === "test:stderr") stderr.set(file, ((stderr.get(file) ?? "") + data.message).slice(-maxStderr));
    if (type === "test:start") titles.splice(data.nesting, Infinity, data.name);
    if (type === "test:plan" && data.nesting === 0 && !file) report.end();
    if (type !== "test:pass" && type !== "test:fail") return;

    const passed = type === "test:pass";
    const standsForFile = data.nesting === 0 && path.resolve(data.name) === file;
    if (standsForFile) reportFile(report, { file, data, passed, stderr: stderr.get(file) });
    else reportTest(report, { file, data, passed, titles: [...titles.slice(0, data.nesting), data.name] });
  });
};

// selectFiles leaves as operands the selected files that the project's own operands would have reached.
function selectFiles(report) {
  const operands = process.argv.slice(1);
  const hasGlob = operands.some((operand) => /[*?[{]/.test(operand));
  if (hasGlob && !path.matchesGlob) return;
  const reaches = (operand, file) => {
    const target = path.resolve(operand);
    if (file.startsWith(target + path.sep)) return isTestFile(path.dirname(target), file);
    return file === target || (hasGlob && path.matchesGlob(file, target));
  };
  const isReached = (file) => {
    if (operands.length === 0) return isTestFile(process.cwd(), file);
    return operands.some((operand) => reaches(operand, file));
  };
  const files = [...run.selected].filter((file) => fs.existsSync(file) && isReached(file));
  if (files.length === 0) report.endEmpty();
  // Newer versions read each operand as a pattern.
  if (files.some((file) => /[*?[{(]/.test(path.relative(".", file)))) return;
  process.argv.splice(1, Infinity, ...files.map((file) => path.relative(".", file)));
}

function isTestFile(folder, file) {
  const name = path.relative(folder, file).replaceAll("\\", "/");
  const readable = !name.endsWith("ts") || Boolean(process.features.typescript) || process.execArgv.join().includes("tsx");
  return readable && !name.startsWith("../") && defaultTestFile.test(name);
}

function reportTest(report, { file, data, passed, titles }) {
  const error = data.details?.error;
  const isGroup = passed ? data.details?.type === "suite" : error?.failureType === "subtestsFailed";
  if (isGroup) return;
  const place = { file, titles, line: data.line };
  if (data.skip !== undefined || data.todo !== undefined) return report.test({ ...place, outcome: "skipped" });
  if (passed) return report.test({ ...place, outcome: "passed" });
  const cause = error?.cause ?? error;
  const result = run.failure(cause);
  const isOwnMessage = typeof cause?.message === "string" && cause.name !== "TypeError";
  report.test({ ...place, ...result, message: isOwnMessage ? cause.message : result.message });
}

function reportFile(report, { file, data, passed, stderr }) {
  const source = run.readSource(file);
  const declaresTests = source.includes("node:test");
  if (passed) {
    // A file without test() calls is still a test if it asserts at its top level.
    if (!declaresTests && /assert|throw|process\.exit/.test(source)) report.test({ file, line: data.line, outcome: "passed" });
    return;
  }
  if (data.details?.error?.failureType === "subtestsFailed") return;
  const message = stderr || data.details?.error?.message || "";
  if (loadError.test(message)) return report.unloaded(file, message);
  report.test({ file, line: data.line, ...run.failure(message) });
  if (declaresTests) report.incomplete(`${run.relative(file)} ended before its tests did`);
}
