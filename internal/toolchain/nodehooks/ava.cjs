// Listens to the state of AVA's run. Its only report, TAP, would replace what it prints.
"use strict";
const childProcess = require("node:child_process");
const { syncBuiltinESMExports } = require("node:module");
const path = require("node:path");
const { pathToFileURL } = require("node:url");
const workerThreads = require("node:worker_threads");
const run = require("./run.cjs");

const interruptions = {
  "internal-error": "an internal error",
  interrupt: "an interruption",
  "process-exit": "a call of process.exit",
  "shared-worker-error": "an error in a shared worker",
  timeout: "a timeout",
  "uncaught-exception": "an uncaught exception",
  "unhandled-rejection": "an unhandled rejection",
  "worker-failed": "a worker that failed",
};

module.exports = function hookAva(packageDir) {
  if (["reset-cache", "debug"].includes(process.argv[2])) return;
  run.hideFromChildren();
  const report = run.Report.start("AVA");
  forbidNewSnapshots();
  import(pathToFileURL(path.join(packageDir, "lib", "api.js"))).then(
    (api) => hookApi(api.default.prototype, report),
    () => report.withdraw(),
  );
};

// AVA has no option for this, so the options are changed on their way to each worker.
function forbidNewSnapshots() {
  const forbid = (options) => {
    if (options && "recordNewSnapshots" in options) Object.assign(options, { recordNewSnapshots: false, updateSnapshots: false });
  };
  workerThreads.Worker = class extends workerThreads.Worker {
    constructor(file, options) {
      forbid(options?.workerData?.options);
      super(file, options);
    }
  };
  const { fork } = childProcess;
  childProcess.fork = function (...args) {
    const child = fork.apply(this, args);
    const { send } = child;
    child.send = function (message, ...rest) {
      forbid(message?.ava?.options);
      return send.call(this, message, ...rest);
    };
    return child;
  };
  syncBuiltinESMExports();
}

function hookApi(prototype, report) {
  const { run: runAll } = prototype;
  prototype.run = async function (...args) {
    const files = new Map();
    // Variables of a CI service would make AVA run only a share of the files.
    this.options.parallelRuns = null;
    const narrows = run.names && !this.options.match?.length && !run.names.some((name) => /^!|\\/.test(name));
    if (narrows) this.options.match = run.names;
    this.on("run", (event) => {
      const plan = event.data ?? event;
      // AVA goes on to run this very list.
      plan.files.splice(0, Infinity, ...plan.files.filter(run.isSelected));
      if (run.selected && plan.files.length === 0) report.endEmpty();
      for (const file of plan.files) files.set(file, new TestFile(file, report));
      plan.status.on("stateChange", (change) => {
        const state = change.data ?? change;
        if (state.type === "timeout") files.forEach((file) => (file.timedOut = true));
        if (state.testFile) files.get(state.testFile)?.hear(state);
        else if (interruptions[state.type]) report.incomplete(`AVA was stopped by ${interruptions[state.type]}`);
      });
    });
    const status = await runAll.apply(this, args);
    // AVA tells its listeners a moment after each change.
    await new Promise(setImmediate);
    for (const file of files.values()) file.write();
    report.end();
    return status;
  };
}

function failure(error) {
  const details = (error?.formattedDetails ?? []).map((detail) => `${detail.label}\n${detail.formatted}`);
  const thrown = error?.originalError?.cause ?? (error?.type === "ava" ? undefined : error);
  if (thrown?.stack) return run.failure(thrown);
  // For an error that a test threw, the stack is that error's own, and begins with its message.
  if (/^TypeError/.test(error?.stack)) return run.failure(error.stack.split("\n", 2).join("\n"));
  return run.failure([error?.message, ...details, error?.formattedError].filter(Boolean).join("\n"));
}

class TestFile {
  constructor(file, report) {
    this.file = file;
    this.report = report;
    this.results = new Map();
    this.due = new Set();
    this.finished = false;
  }

  hear({ type, title, err, skip, todo }) {
    if (type === "declared-test") this.results.set(title, { outcome: "skipped" });
    if (type === "selected-test" && !skip && !todo) this.expect(title);
    if (type === "test-passed") this.record(title, { outcome: "passed" });
    if (type === "test-failed") this.record(title, failure(err));
    if (type === "hook-failed") this.hookFailure ??= { title, result: failure(err) };
    if (type === "worker-finished") this.finished = true;
    if (type === "missing-ava-import") this.interruption ??= { cause: "a file that does not import it", type };
    if (interruptions[type]) this.interruption ??= { cause: interruptions[type], type, err };
  }

  placeOf(title) {
    return { file: this.file, titles: [title], line: run.lineOfTitle(this.file, title) };
  }

  // AVA starts the tests of a file together, so each counts as running until it has a result.
  expect(title) {
    this.due.add(title);
    this.report.began(this.placeOf(title));
  }

  record(title, result) {
    this.report.left({ ...this.placeOf(title), ...result });
    this.due.delete(title);
    this.results.set(title, result);
  }

  write() {
    const { file, report, interruption, hookFailure } = this;
    if (interruption?.type === "uncaught-exception" && this.results.size === 0) {
      return report.unloaded(file, failure(interruption.err).message);
    }
    if (hookFailure) {
      const blocked = this.due.size > 0 ? [...this.due] : [hookFailure.title];
      for (const title of blocked) this.record(title, hookFailure.result);
    }
    const known = Array.from(this.results).filter(([title]) => !this.due.has(title));
    report.file(file, known.map(([title, result]) => ({ ...this.placeOf(title), ...result })));
    for (const title of this.due) {
      report.left(this.placeOf(title));
      // After a failure under fail-fast, the others were never started.
      if (interruption || this.timedOut) report.began({ ...this.placeOf(title), timedOut: this.timedOut });
    }
    if (interruption) report.incomplete(`AVA was stopped by ${interruption.cause} in ${run.relative(file)}`);
    else if (this.due.size > 0 || !this.finished) report.incomplete(`AVA did not finish ${run.relative(file)}`);
  }
}
