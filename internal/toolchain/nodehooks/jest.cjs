// Hooks two of Jest's modules. Its options for reports would replace those of the project.
"use strict";
const Module = require("node:module");
const run = require("./run.cjs");

const outcomes = { passed: "passed", failed: "failed" };

module.exports = function hookJest() {
  if (["-v", "--init"].includes(process.argv[2])) return;
  run.hideFromChildren();
  const report = run.Report.start("Jest");
  const hooks = { "@jest/core": hookCore, "@jest/test-result": hookResults };
  const hooked = new WeakMap();
  const load = Module._load;
  Module._load = function (request, ...rest) {
    const loaded = load.call(this, request, ...rest);
    if (/jest-runner[\\/]build[\\/]index\.js$/.test(request)) followTests(loaded.default?.prototype, report);
    if (!Object.hasOwn(hooks, request)) return loaded;
    if (!hooked.has(loaded)) hooked.set(loaded, { __esModule: true, ...loaded, ...hooks[request](loaded, report) });
    return hooked.get(loaded);
  };
};

const followed = new WeakSet();

// watcher can end the run. Jest's own bail would exit at once, in some versions without the project's global teardown.
let watcher;

// followTests says which test is running. Old versions tell only of the file.
function followTests(prototype, report) {
  if (!prototype?.on || followed.has(prototype)) return;
  followed.add(prototype);
  const { runTests } = prototype;
  prototype.runTests = function (...args) {
    watcher = args[1];
    this.on("test-file-start", ([test]) => report.began({ file: test.path }));
    this.on("test-case-start", ([file, test]) => {
      if (!["skip", "todo"].includes(test.mode)) report.began({ file, titles: titlesOf(test), line: run.lineOfTitle(file, test.title) });
    });
    this.on("test-case-result", ([file, test]) => report.left({ file, ...resultOf(test) }));
    return runTests.apply(this, args);
  };
}

function hookCore(core, report) {
  if (run.selected) selectFiles(core.SearchSource.prototype);
  return {
    async runCLI(argv, projects) {
      // With ci, a missing snapshot fails its test. The variable CI would also change what the tests themselves do.
      const options = { ...argv, ci: true, updateSnapshot: false, testLocationInResults: true, watch: false, watchAll: false };
      if (run.names) options.testNamePattern ??= run.namePattern;
      if (run.testsOnly) Object.assign(options, { coverage: false, collectCoverage: false });
      if (run.selected) options.passWithNoTests = true;
      const outcome = await core.runCLI(options, projects);
      const { testResults, numTotalTestSuites, wasInterrupted, runExecError } = outcome.results;
      if (wasInterrupted || testResults.length < numTotalTestSuites) report.incomplete("Jest stopped before its last test file");
      if (runExecError) report.incomplete(`Jest met an error outside the tests: ${runExecError.message}`);
      report.end();
      return outcome;
    },
  };
}

function selectFiles(searchSource) {
  const { getTestPaths } = searchSource;
  searchSource.getTestPaths = async function (...args) {
    const found = await getTestPaths.apply(this, args);
    return { ...found, tests: found.tests.filter((test) => run.isSelected(test.path)) };
  };
}

function hookResults(results, report) {
  return {
    addResult(aggregated, result) {
      reportFile(result, report);
      if (run.stopsAtFailure && result.numFailingTests > 0) watcher?.setState({ interrupted: true });
      return results.addResult(aggregated, result);
    },
  };
}

function reportFile({ testFilePath: file, testResults, testExecError, failureMessage }, report) {
  if (testExecError && testResults.length === 0) return report.unloaded(file, failureMessage ?? testExecError);
  if (testExecError) report.test({ file, ...run.failure(failureMessage ?? testExecError) });
  report.file(file, testResults.map(resultOf));
}

function titlesOf(test) {
  return [...test.ancestorTitles, test.title];
}

function resultOf(test) {
  const outcome = outcomes[test.status] ?? "skipped";
  const result = outcome === "failed" ? run.failure(test.failureMessages[0]) : { outcome };
  const message = result.message?.replace(/\n\s+at .*(?:node_modules|node:|<anonymous>\)).*/g, "");
  return { titles: titlesOf(test), line: test.location?.line, ...result, message };
}
