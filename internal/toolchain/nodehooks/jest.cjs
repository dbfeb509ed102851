// Hooks two of Jest's modules. Its options for reports would replace those of the project.
"use strict";
const Module = require("node:module");
const run = require("./run.cjs");

const outcomes = { passed: "passed", failed: "failed" };

module.exports = function hookJest() {
  if (["-v", "--init"].includes(process.argv[2])) return;
  run.hideFromChildren();
  const report = new run.Report("Jest");
  const hooks = { "@jest/core": hookCore, "@jest/test-result": hookResults };
  const hooked = new WeakMap();
  const load = Module._load;
  Module._load = function (request, ...rest) {
    const loaded = load.call(this, request, ...rest);
    if (!Object.hasOwn(hooks, request)) return loaded;
    if (!hooked.has(loaded)) hooked.set(loaded, { __esModule: true, ...loaded, ...hooks[request](loaded, report) });
    return hooked.get(loaded);
  };
};

function hookCore(core, report) {
  if (run.selected) selectFiles(core.SearchSource.prototype);
  return {
    async runCLI(argv, projects) {
      // With ci, a missing snapshot fails its test. The variable CI would also change what the tests themselves do.
      const options = { ...argv, ci: true, updateSnapshot: false, testLocationInResults: true };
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
      return results.addResult(aggregated, result);
    },
  };
}

function reportFile({ testFilePath: file, testResults, testExecError, failureMessage }, report) {
  if (testExecError && testResults.length === 0) return report.unloaded(file, failureMessage ?? testExecError);
  if (testExecError) report.test({ file, ...run.failure(failureMessage ?? testExecError) });
  for (const test of testResults) {
    const outcome = outcomes[test.status] ?? "skipped";
    const result = outcome === "failed" ? run.failure(test.failureMessages[0]) : { outcome };
    const message = result.message?.replace(/\n\s+at .*(?:node_modules|node:|<anonymous>\)).*/g, "");
    report.test({ file, titles: [...test.ancestorTitles, test.title], line: test.location?.line, ...result, message });
  }
}
