// Watches the process of one test file. Node takes its exit with 0 for a pass, also if tests were still to come.
"use strict";
const { existsSync, writeFileSync } = require("node:fs");
const listen = require("./nodetest_events.cjs");
const run = require("./run.cjs");

function hookChild() {
  const [parent, reportName] = process.env.ZL_NODE_TEST_PARENT.slice(__dirname.length + 1).split(" ");
  run.hideFromChildren();
  if (Number(parent) !== process.ppid || !process.env.NODE_TEST_CONTEXT) return;
  const report = run.Report.join(reportName);
  if (run.stopsAtFailure && existsSync(failureMark(report))) {
    report.incomplete("node --test left out the files after the first failure");
    process.exit(0);
  }
  const watch = watchFile(run.absolute(process.argv[1]), report);
  listen((type, data) => {
    if (run.stopsAtFailure && type === "test:fail" && resultOf(data)?.outcome === "failed") writeFileSync(failureMark(report), "");
    watch(type, data);
  });
}

// node --test cannot stop at a failure. So a file that fails leaves a mark, and the files that start later end at once.
function failureMark(report) {
  return `${__dirname}/${report.name}.failed`;
}

// watchFile returns a listener for the events of node:test. It calls onTimelyExit if the process ends itself after its tests.
function watchFile(file, report, onTimelyExit = () => {}) {
  const counts = { "test:enqueue": 0, "test:complete": 0, "test:pass": 0, "test:fail": 0 };
  let ranOut = false;
  process.on("beforeExit", () => (ranOut = true));
  process.on("exit", (code) => {
    const places = run.callers();
    const calledExit = places.some((place) => place.file.startsWith("node:internal/process/per_thread"));
    const caller = places.find((place) => !place.file.startsWith("node:"));
    if (!calledExit || !caller || ranOut) return;
    if (!isEarly({ file, counts, caller, code })) return onTimelyExit();
    report.incomplete(`process.exit at ${run.relative(caller.file)}:${caller.line} ended ${run.relative(file)} before its tests did`);
  });

  const follow = followTests(file, report);
  return (type, data) => {
    if (type in counts) counts[type]++;
    follow(type, data);
  };
}

// followTests says which test is running, since the results of a file that hangs never reach the parent.
function followTests(file, report) {
  const titles = [];
  const running = [];
  return (type, data) => {
    const key = `${data?.nesting} ${data?.line} ${data?.name}`;
    if (type === "test:dequeue") {
      titles.splice(data.nesting, Infinity, data.name);
      const place = { file: data.file ?? file, titles: [...titles], line: data.line };
      running.push({ key, place });
      report.began(place);
    }
    if (!["test:complete", "test:pass", "test:fail"].includes(type)) return;
    const at = running.findIndex((test) => test.key === key);
    if (at >= 0) report.left({ ...running.splice(at, 1)[0].place, ...resultOf(data) });
  };
}

// resultOf returns nothing for a suite that only groups its tests.
function resultOf({ details, skip, todo }) {
  const error = details?.error;
  const group = error?.failureType === "subtestsFailed";
  const isLeftOut = skip !== undefined || todo !== undefined;
  if (details?.type === "suite" && (group || !error) && !isLeftOut) return undefined;
  if (isLeftOut) return { outcome: "skipped" };
  if (!error) return { outcome: "passed" };
  const cause = error.cause ?? error;
  const result = { ...run.failure(cause), group };
  const isOwnMessage = typeof cause.message === "string" && ["Error", "AssertionError"].includes(cause.name);
  return isOwnMessage ? { ...result, message: result.message.replace(/^\w+: /, "") } : result;
}

function isEarly({ file, counts, caller, code }) {
  const started = counts["test:enqueue"];
  const finished = Math.max(counts["test:complete"], counts["test:pass"] + counts["test:fail"]);
  const byTestCode = run.absolute(caller.file) === file || /(?:^|\/)(?:tests?|node_modules)\//.test(run.relative(caller.file));
  if (started === 0) return run.readSource(file).includes("node:test") || (!byTestCode && !code);
  const hidesFailure = counts["test:fail"] > 0 && !code;
  return finished < started || hidesFailure || !byTestCode;
}

module.exports = { hookChild, resultOf, watchFile };
