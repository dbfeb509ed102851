// Hooks Vitest's main class. A reporter given on the command line would replace those in the project's settings.
"use strict";
const fs = require("node:fs");
const path = require("node:path");
const { pathToFileURL } = require("node:url");
const run = require("./run.cjs");

const otherCommands = ["list", "bench", "init", "-v", "--merge-reports", "--mergeReports", "--clearCache"];

module.exports = function hookVitest(packageDir) {
  if (otherCommands.includes(process.argv[2])) return;
  if (restartsItself()) return;
  run.hideFromChildren();
  const chunk = mainChunk(packageDir);
  if (!chunk) return;
  const report = run.Report.start("Vitest");
  import(pathToFileURL(chunk))
    .then((loaded) => hookClass(mainPrototype(Object.values(loaded)), report))
    // A version that hides its class is judged by its exit code.
    .catch(() => report.withdraw());
};

// Old versions can run in a second process, to retry after a crash. That one reports.
function restartsItself() {
  const retries = process.env.VITEST_SEGFAULT_RETRY > 0 || /--segfault-?retry[= ][1-9]/i.test(process.argv.join(" "));
  return retries && !process.env.VITEST_CLI_WRAPPER;
}

function mainChunk(packageDir) {
  return ["dist/chunks", "dist/vendor", "dist"]
    .map((folder) => path.join(packageDir, folder))
    .filter((folder) => fs.existsSync(folder))
    .flatMap((folder) => fs.readdirSync(folder).map((name) => path.join(folder, name)))
    .filter((file) => /^(?:cli-api|node|vendor-node|chunk-node-pkg)\..*js$/.test(path.basename(file)))
    .find((file) => fs.readFileSync(file).includes("class Vitest "));
}

function mainPrototype(exported) {
  const main = exported.find((value) => value?.prototype?.runFiles);
  if (main) return main.prototype;
  // Old versions export only a plugin, which makes an instance at once. The first assignment to it gives it away.
  let prototype;
  Object.defineProperty(Object.prototype, "mode", {
    configurable: true,
    set() {
      prototype = Object.getPrototypeOf(this);
      throw new Error("the instance is not needed");
    },
  });
  try {
    exported.find((value) => value?.name === "VitestPlugin")().catch(() => {});
  } finally {
    delete Object.prototype.mode;
  }
  return prototype;
}

function hookClass(prototype, report) {
  const { start, runFiles } = prototype;
  let main;
  let expected = [];

  prototype.start = async function (...args) {
    if (main) return start.apply(this, args);
    main = this;
    configure(this, report);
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
  return typeof spec === "string" ? spec : (spec.moduleId ?? spec[1]);
}

function configure(vitest, report) {
  if (vitest.config.snapshotOptions.updateSnapshot !== "none") allowObsoleteSnapshots(vitest.state);
  const configs = new Set([vitest, ...(vitest.projects ?? [])].map((project) => project.config));
  const narrows = run.names && !Array.from(configs).some((config) => config.testNamePattern);
  const watcher = writeWatcher(report);
  for (const config of configs) {
    config.watch = false;
    config.includeTaskLocation = true;
    config.snapshotOptions.updateSnapshot = "none";
    if (run.testsOnly) config.coverage.enabled = false;
    if (run.stopsAtFailure) config.bail = 1;
    if (narrows) config.testNamePattern = new RegExp(run.namePattern);
    if (hasPlainWorkers(config)) config.setupFiles = [watcher, ...config.setupFiles];
    else report.isMeasured = false;
  }
}

// writeWatcher returns a setup file. Below node_modules, it is loaded by Node, and no plugin of the project sees it.
function writeWatcher(report) {
  const file = path.join(__dirname, "node_modules", `watch-${process.pid}.mjs`);
  const [hooks, name] = [path.join(__dirname, "vitest_worker.cjs"), report.name].map((text) => JSON.stringify(text));
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, `import { createRequire } from "node:module";\ncreateRequire(${hooks})(${hooks})(${name});\n`);
  return file.replaceAll("\\", "/");
}

function hasPlainWorkers(config) {
  const inlined = [config.server?.deps?.inline ?? [], config.deps?.inline ?? []].flat();
  const mayInlineWatcher = inlined.some((rule) => rule === true || (rule instanceof RegExp && rule.test("/node_modules/watch.mjs")));
  const inBrowser = config.browser === true || config.browser?.enabled;
  const inVM = config.experimentalVmThreads || config.poolMatchGlobs?.length > 0;
  return [undefined, "threads", "forks"].includes(config.pool) && !inBrowser && !inVM && !mayInlineWatcher;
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
    else report.file(file.filepath, resultsOf(file, { report, file: file.filepath, titles: [] }));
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

function resultsOf(suite, context) {
  const error = suite.result?.errors?.[0];
  const tests = testsOf(suite);
  const keptTestsFromRunning = tests.length > 0 && !tests.some((test) => ["pass", "fail"].includes(test.result?.state));
  const hookError = context.hookError ?? (keptTestsFromRunning ? error : undefined);
  const results = suite.tasks.flatMap((task) => {
    const inner = { ...context, hookError, titles: [...context.titles, task.name] };
    return task.tasks ? resultsOf(task, inner) : resultOf(task, inner);
  });
  if (error && !hookError) results.push({ titles: context.titles, line: suite.location?.line, ...run.failure(error) });
  return results;
}

function resultOf(test, { report, file, titles, hookError }) {
  const place = { titles, line: test.location?.line ?? run.lineOfTitle(file, test.name) };
  const state = test.result?.state ?? test.mode;
  if (state === "pass") return { ...place, outcome: "passed" };
  if (state === "fail") return { ...place, ...run.failure(test.result.errors?.[0] ?? test.result.error) };
  if (hookError) return { ...place, ...run.failure(hookError) };
  if (state === "skip" || state === "todo") return { ...place, outcome: "skipped" };
  report.incomplete(`Vitest did not finish ${titles.join(" > ")} in ${run.relative(file)}`);
  return [];
}
