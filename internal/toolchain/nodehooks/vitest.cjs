// Hooks Vitest's main class. A reporter given on the command line would replace those in the project's settings.
"use strict";
const fs = require("node:fs");
const path = require("node:path");
const { pathToFileURL } = require("node:url");
const run = require("./run.cjs");

const otherCommands = ["list", "bench", "init", "-v", "--merge-reports", "--mergeReports", "--clearCache"];

module.exports = function hookVitest(packageDir) {
  if (otherCommands.includes(process.argv[2])) return;
  run.hideFromChildren();
  const chunks = mainChunks(packageDir);
  if (chunks.length === 0) return;
  const report = new run.Report("Vitest");
  let hooked = false;
  const imports = chunks.map(async (chunk) => {
    for (const exported of Object.values(await import(pathToFileURL(chunk)))) {
      if (hooked || !exported?.prototype?.runFiles) continue;
      hooked = true;
      hookClass(exported.prototype, report);
    }
  });
  // A version that hides its class is judged by its exit code.
  Promise.allSettled(imports).then(() => hooked || report.withdraw());
};

function mainChunks(packageDir) {
  return ["dist/chunks", "dist/vendor"]
    .map((folder) => path.join(packageDir, folder))
    .filter((folder) => fs.existsSync(folder))
    .flatMap((folder) => fs.readdirSync(folder).map((name) => path.join(folder, name)))
    .filter((file) => /^cli-api\..*js$/.test(path.basename(file)));
}

function hookClass(prototype, report) {
  const { start, runFiles } = prototype;
  let main;
  let expected = [];

  prototype.start = async function (...args) {
    if (main) return start.apply(this, args);
    main = this;
    configure(this);
    try {
      const result = await start.apply(this, args);
      reportRun(this, expected, report);
      return result;
    } catch (error) {
      if (error?.code === "VITEST_FILES_NOT_FOUND") report.end();
      throw error;
    }
  };

  prototype.runFiles = function (specs, ...rest) {
    if (this !== main) return runFiles.call(this, specs, ...rest);
    const chosen = specs.filter((spec) => run.isSelected(fileOf(spec)));
    if (chosen.length === 0 && run.selected) report.endEmpty();
    expected = this.config.shard ? [] : chosen.map(fileOf);
    return runFiles.call(this, chosen, ...rest);
  };
}

function fileOf(spec) {
  return spec.moduleId ?? spec[1];
}

function configure(vitest) {
  if (vitest.config.snapshotOptions.updateSnapshot !== "none") allowObsoleteSnapshots(vitest.state);
  for (const { config } of [vitest, ...vitest.projects]) {
    config.includeTaskLocation = true;
    config.snapshotOptions.updateSnapshot = "none";
    if (run.testsOnly) config.coverage.enabled = false;
  }
}

// Once it may not write snapshots, Vitest also fails a file for an obsolete one. The project's own run would not.
function allowObsoleteSnapshots(state) {
  const { updateTasks } = state;
  const isObsolete = (error) => error.message?.startsWith("Obsolete snapshots found");
  state.updateTasks = function (packs) {
    updateTasks.call(this, packs);
    for (const [id, result] of packs) {
      if (!result?.errors?.some(isObsolete)) continue;
      result.errors = result.errors.filter((error) => !isObsolete(error));
      const failed = result.errors.length > 0 || this.idMap.get(id).tasks.some((task) => task.result?.state === "fail");
      result.state = failed ? "fail" : "pass";
    }
  };
}

function testsOf(task) {
  return task.tasks ? task.tasks.flatMap(testsOf) : [task];
}

function reportRun(vitest, expected, report) {
  const order = (file) => `${file.filepath} ${file.projectName ?? ""}`;
  const files = vitest.state.getFiles().sort((a, b) => (order(a) < order(b) ? -1 : 1));
  for (const file of files) {
    const error = file.result?.errors?.[0];
    if (error && file.tasks.length === 0) report.unloaded(file.filepath, error);
    else reportSuite(file, { report, file: file.filepath, titles: [] });
  }

  const seen = new Set(files.filter((file) => file.result || file.mode !== "run").map((file) => file.filepath));
  const missing = expected.find((file) => !seen.has(file));
  const failures = files.flatMap(testsOf).filter((test) => test.result?.state === "fail").length;
  const [unhandled] = vitest.state.getUnhandledErrors();
  if (vitest.config.bail > 0 && failures >= vitest.config.bail) report.incomplete("Vitest stopped at a failure, as bail is set");
  if (unhandled && !vitest.config.dangerouslyIgnoreUnhandledErrors) {
    report.incomplete(`Vitest met an error outside the tests: ${run.failure(unhandled).message}`);
  }
  if (missing) report.incomplete(`Vitest did not run ${run.relative(missing)}`);
  report.end();
}

function reportSuite(suite, context) {
  const error = suite.result?.errors?.[0];
  const tests = testsOf(suite);
  const keptTestsFromRunning = tests.length > 0 && !tests.some((test) => ["pass", "fail"].includes(test.result?.state));
  const hookError = context.hookError ?? (keptTestsFromRunning ? error : undefined);
  for (const task of suite.tasks) {
    const inner = { ...context, hookError, titles: [...context.titles, task.name] };
    if (task.tasks) reportSuite(task, inner);
    else reportTest(task, inner);
  }
  if (error && !hookError) {
    context.report.test({ file: context.file, titles: context.titles, line: suite.location?.line, ...run.failure(error) });
  }
}

function reportTest(test, { report, file, titles, hookError }) {
  const place = { file, titles, line: test.location?.line };
  const state = test.result?.state ?? test.mode;
  if (state === "pass") return report.test({ ...place, outcome: "passed" });
  if (state === "fail") return report.test({ ...place, ...run.failure(test.result.errors?.[0]) });
  if (hookError) return report.test({ ...place, ...run.failure(hookError) });
  if (state === "skip" || state === "todo") return report.test({ ...place, outcome: "skipped" });
  report.incomplete(`Vitest did not finish ${titles.join(" > ")} in ${run.relative(file)}`);
}
