// Says which test a worker of Vitest is running. Its own messages wait for the event loop, which a hung test may never leave.
"use strict";
const coverage = require("./coverage.cjs");
const run = require("./run.cjs");

const outcomes = { pass: "passed", fail: "failed", skip: "skipped" };

module.exports = function watchWorker(reportName) {
  const state = globalThis.__vitest_worker__;
  if (!state?.filepath) return;
  const report = run.Report.join(reportName);
  const running = new Map();
  let current = state.current;
  let due;
  report.began({ file: state.filepath });
  Object.defineProperty(state, "current", {
    configurable: true,
    enumerable: true,
    get: () => current,
    set(task) {
      current = task;
      // The worker may be ended at any time after its last test.
      if (task && coverage.isOn) due ??= testsOf(task.file ?? task).filter((test) => test.mode === "run");
      while (outcomes[due?.at(-1)?.result?.state]) due.pop();
      if (due?.length === 0) coverage.flush();
      for (const [test, place] of running) {
        const outcome = outcomes[test.result?.state];
        if (!outcome) continue;
        running.delete(test);
        report.left({ ...place, ...(outcome === "failed" ? run.failure(test.result.errors?.[0]) : { outcome }) });
      }
      if (!task || task.tasks || task.mode !== "run" || running.has(task) || outcomes[task.result?.state]) return;
      running.set(task, { file: task.file?.filepath ?? state.filepath, titles: titlesOf(task), line: task.location?.line });
      report.began(running.get(task));
    },
  });
};

// Old versions put a group without a title around the tests of a file.
function titlesOf(task) {
  const isFile = !task || "filepath" in task || (task.tasks && !task.suite && !task.name);
  return isFile ? [] : [...titlesOf(task.suite), task.name];
}

function testsOf(task) {
  return task.tasks ? task.tasks.flatMap(testsOf) : [task];
}
