// Listens to Mocha's runner. Mocha takes only one reporter, and that stays the project's.
"use strict";
const childProcess = require("node:child_process");
const { syncBuiltinESMExports } = require("node:module");
const path = require("node:path");
const coverage = require("./coverage.cjs");
const run = require("./run.cjs");

const declaresTests = /\b(?:describe|context|suite|it|specify|test)(?:\.\w+)?\s*\(/;

module.exports = function hookMocha(packageDir) {
  if (["init", "-V"].includes(process.argv[2])) return;
  const ownEnv = { ...process.env };
  run.hideFromChildren();
  const Mocha = loadMocha(packageDir);
  if (!Mocha) return;
  const report = run.Report.start("Mocha");
  handOverOnRestart(packageDir, ownEnv, report);
  const lines = recordLines(Mocha);
  hookLoading(Mocha, report);
  hookRunner(Mocha, (runner) => new Listener(runner, report, lines));
};

function loadMocha(packageDir) {
  try {
    const loaded = require(packageDir);
    return [loaded, loaded.default, loaded.Mocha].find((candidate) => candidate?.prototype?.addFile);
  } catch {
    return undefined; // Mocha will name the fault itself
  }
}

// Given an option for Node, Mocha starts itself again, and the new process reports.
function handOverOnRestart(packageDir, ownEnv, report) {
  const { spawn } = childProcess;
  const cli = path.join(packageDir, "lib", "cli");
  childProcess.spawn = function (program, args, options) {
    const restarts = Array.isArray(args) && args.some((arg) => String(arg).startsWith(cli));
    const byMocha = restarts && run.callers()[0]?.file.replaceAll("\\", "/").includes("/mocha/bin/");
    if (!byMocha) return spawn.apply(this, arguments);
    report.withdraw();
    return spawn.call(this, program, args, { ...options, env: ownEnv });
  };
  syncBuiltinESMExports();
}

function recordLines(Mocha) {
  const lines = new WeakMap();
  const { addTest } = Mocha.Suite.prototype;
  Mocha.Suite.prototype.addTest = function (test) {
    if (test.file) lines.set(test, run.lineIn(test.file, run.callers()));
    return addTest.call(this, test);
  };
  return lines;
}

function hookLoading(Mocha, report) {
  const { loadFilesAsync, run: runAll } = Mocha.prototype;
  let main;
  // A file without tests may hold hooks for all the others.
  const isNeeded = (file) => run.isSelected(file) || !declaresTests.test(run.readSource(file));
  const select = (mocha) => {
    if (main) return;
    main = mocha;
    if (run.names && !mocha.options.grep && !mocha.options.fgrep) mocha.grep(new RegExp(run.namePattern));
    if (run.stopsAtFailure) mocha.bail(true);
    if (mocha.options.dryRun) report.incomplete("Mocha ran no test, as dry-run is set");
    if (!run.selected) return;
    if (!mocha.files.some(run.isSelected)) report.endEmpty();
    const first = (mocha.options.file ?? []).map(run.absolute);
    mocha.files = mocha.files.filter((file) => isNeeded(file) || first.includes(run.absolute(file)));
  };

  Mocha.prototype.loadFilesAsync = async function (...args) {
    if (main) return loadFilesAsync.apply(this, args);
    select(this);
    let loading;
    this.suite.on("pre-require", (_, file) => (loading = file));
    try {
      return await loadFilesAsync.apply(this, args);
    } catch (error) {
      report.unloaded(loading, error);
      report.incomplete(`Mocha ran no test, as ${run.relative(loading)} did not load`);
      throw error;
    }
  };

  Mocha.prototype.run = function (...args) {
    select(this);
    return runAll.apply(this, args);
  };
}

// Only the first runner is the project's. Any other was made by a test.
function hookRunner(Mocha, listenTo) {
  const { prototype } = Mocha.Runner;
  const { emit, run: runSuite } = prototype;
  let listener;
  prototype.run = function (...args) {
    listener ??= listenTo(this);
    return runSuite.apply(this, args);
  };
  prototype.emit = function (event, ...args) {
    listener ??= listenTo(this);
    if (listener.runner === this) listener.hear(event, ...args);
    return emit.call(this, event, ...args);
  };
}

function testsOf(suite) {
  return [...(suite.tests ?? []), ...(suite.suites ?? []).flatMap(testsOf)];
}

// focusOf returns the first test or suite that is marked with .only.
function focusOf(suite) {
  return suite._onlyTests?.[0] ?? suite._onlySuites?.[0] ?? (suite.suites ?? []).map(focusOf).find(Boolean);
}

class Listener {
  constructor(runner, report, lines) {
    this.runner = runner;
    this.report = report;
    this.lines = lines;
    // The tests are listed now, before .only removes the others. Each is mapped to its result.
    this.results = new Map(testsOf(runner.suite).map((test) => [test, undefined]));
    this.ended = false;
    process.on("exit", () => this.ended || this.write());
    const focus = focusOf(runner.suite);
    if (focus) report.focused(focus.file);
  }

  hear(event, runnable, error) {
    // All files run in one process, so it takes a count between two of them to know which reached a line.
    if (coverage.byTest && event === "suite" && runnable.parent?.root) coverage.flush();
    if (this.ended) {
      if (event === "fail") this.report.incomplete(`Mocha met an error after its last test: ${run.failure(error).message}`);
      return;
    }
    if (event === "test") this.report.began(this.placeOf(runnable));
    if (event === "retry") this.report.left(this.placeOf(runnable));
    if (event === "pass") this.record(runnable, { outcome: "passed" });
    if (event === "pending") this.record(runnable, { outcome: "skipped" });
    if (event === "fail") this.fail(runnable, error);
    if (event === "end") this.finish();
  }

  record(runnable, result) {
    const test = runnable.retriedTest?.() ?? runnable;
    const key = this.results.has(test) ? test : runnable;
    if (this.results.get(key)?.outcome !== "failed") this.results.set(key, result);
    this.report.left({ ...this.placeOf(key), ...result });
  }

  placeOf(test) {
    const file = test.file ?? test.parent?.file;
    return { file, titles: test.titlePath(), line: this.lines.get(test) ?? run.lineOfTitle(file, test.title) };
  }

  fail(runnable, error) {
    const result = run.failure(error);
    const isSetup = runnable.type === "hook" && /^"before/.test(runnable.title);
    const blocked = runnable.type === "hook" ? testsOf(runnable.parent).filter((test) => !this.results.get(test)) : [];
    for (const test of blocked) this.record(test, test.isPending() ? { outcome: "skipped" } : result);
    if (!isSetup || blocked.every((test) => test.isPending())) this.record(runnable, result);
    if (!runnable.file && runnable.type !== "hook") this.report.incomplete(`Mocha met an error outside the tests: ${result.message}`);
  }

  finish() {
    const { _bail: bails } = this.runner.suite;
    const due = testsOf(this.runner.suite).filter((test) => this.matchesGrep(test));
    const unrun = due.find((test) => !this.results.get(test.retriedTest?.() ?? test) && !test.isPending());
    const failed = [...this.results.values()].some((result) => result?.outcome === "failed");
    if (unrun) this.report.incomplete(`Mocha stopped before ${unrun.fullTitle()}`);
    else if (bails && failed && due.length === 0) this.report.incomplete("Mocha stopped at a failure, as bail is set");
    const dueTests = new Set(due);
    for (const [test, result] of this.results) {
      if (!result && (!dueTests.has(test) || test.isPending())) this.results.set(test, { outcome: "skipped" });
    }
    this.write();
    this.report.end();
  }

  matchesGrep(test) {
    const { _grep: grep, _invert: inverted } = this.runner;
    return !grep || test.fullTitle().search(grep) >= 0 !== Boolean(inverted);
  }

  write() {
    this.ended = true;
    for (const [test, result] of this.results) {
      if (result) this.report.test({ ...this.placeOf(test), ...result });
    }
  }
}
