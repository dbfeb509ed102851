// Reports for the process of node --test, which starts a process for each test file.
"use strict";
const fs = require("node:fs");
const path = require("node:path");
const listen = require("./nodetest_events.cjs");
const { resultOf, watchFile } = require("./nodetest_file.cjs");
const run = require("./run.cjs");

const loadError = /SyntaxError|ERR_MODULE_NOT_FOUND|Cannot find (module|package)/;
const thrownWhileLoading = /^\s+at .*node:internal\/modules\//m;
const defaultTestFile = /(?:^|\/)(?:test\/.*|test|test-[^/]*|[^/]*[._-]test)\.[cm]?[jt]s$/;
const maxStderr = 1800;

function hookParent() {
  const report = run.Report.start("node --test");
  if (run.selected) selectFiles(report);
  process.env.ZL_NODE_TEST_PARENT = `${__dirname} ${process.pid} ${report.name}`;
  const inThisProcess = /test-isolation[= ]none/.test(process.execArgv.join(" "));
  if (inThisProcess) run.hideFromChildren();
  listen(reportTo(report, inThisProcess));
}

// hookScript is for a file that uses node:test and is run without --test.
function hookScript(file) {
  run.hideFromChildren();
  const report = run.Report.start("node:test");
  const hear = reportTo(report, true);
  const watch = watchFile(file, report, () => report.end());
  let hasTests = false;
  listen((type, data) => {
    hasTests = true;
    watch(type, data);
    hear(type, data);
  });
  // The script may use only the mocks of node:test.
  let ranOut = false;
  process.on("beforeExit", () => (ranOut = true));
  process.on("exit", () => ranOut && !hasTests && report.withdraw());
}

function reportTo(report, inThisProcess) {
  const heedsOnly = process.execArgv.includes("--test-only") || (inThisProcess && parseInt(process.versions.node, 10) >= 22);
  const titles = [];
  const stderr = new Map();
  const withResults = new Set();
  return (type, data) => {
    const file = data?.file && run.absolute(data.file);
    if (type === "test:stderr") stderr.set(file, ((stderr.get(file) ?? "") + data.message).slice(-maxStderr));
    if (type === "test:start") titles.splice(data.nesting, Infinity, data.name);
    if (type === "test:plan" && data.nesting === 0 && (inThisProcess || !file)) report.end();
    if (type !== "test:pass" && type !== "test:fail") return;

    const standsForFile = data.nesting === 0 && path.resolve(data.name) === file;
    if (standsForFile) {
      return reportFile(report, { file, data, passed: type === "test:pass", stderr: stderr.get(file), hasResults: withResults.has(file) });
    }
    withResults.add(file);
    const result = resultOf(data);
    if (!result) return;
    const test = { file, titles: [...titles.slice(0, data.nesting), data.name], line: data.line, ...result };
    report.test(test);
    if (heedsOnly && run.isFocusedOn(file, [test])) report.focused(file);
  };
}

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

function reportFile(report, { file, data, passed, stderr, hasResults }) {
  const source = run.readSource(file);
  const declaresTests = source.includes("node:test");
  if (passed) {
    // A file without test() calls is still a test if it asserts at its top level.
    if (!declaresTests && /assert|throw|process\.exit/.test(source)) report.test({ file, line: data.line, outcome: "passed" });
    return;
  }
  const error = data.details?.error;
  if (error?.failureType === "subtestsFailed") return;
  const wasStopped = ["testAborted", "cancelledByParent"].includes(error?.failureType) || error?.signal === "SIGTERM";
  if (wasStopped) return report.incomplete(`${run.relative(file)} was stopped before its tests ended`);
  const message = stderr || error?.message || "";
  const endedBeforeItsTests = declaresTests && !hasResults && thrownWhileLoading.test(message);
  if (loadError.test(message) || endedBeforeItsTests) return report.unloaded(file, message);
  report.test({ file, line: data.line, ...run.failure(message) });
  if (declaresTests) report.incomplete(`${run.relative(file)} ended before its tests did`);
}

module.exports = { hookParent, hookScript };
