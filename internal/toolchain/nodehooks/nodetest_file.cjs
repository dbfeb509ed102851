// Watches the process of one test file. Node takes its exit with 0 for a pass, also if tests were still to come.
"use strict";
const { appendFileSync } = require("node:fs");
const path = require("node:path");
const listen = require("./nodetest_events.cjs");
const run = require("./run.cjs");

module.exports = function hookTestFile() {
  const [parent, reportName] = process.env.ZL_NODE_TEST_PARENT.slice(__dirname.length + 1).split(" ");
  run.hideFromChildren();
  if (Number(parent) !== process.ppid || !process.env.NODE_TEST_CONTEXT) return;

  const file = run.absolute(process.argv[1]);
  const counts = { "test:enqueue": 0, "test:complete": 0, "test:pass": 0, "test:fail": 0 };
  listen((type) => {
    if (type in counts) counts[type]++;
  });

  let ranOut = false;
  process.on("beforeExit", () => (ranOut = true));
  process.on("exit", (code) => {
    const places = run.callers();
    const calledExit = places.some((place) => place.file.startsWith("node:internal/process/per_thread"));
    const caller = places.find((place) => !place.file.startsWith("node:"));
    if (!calledExit || !caller || ranOut || !isEarly({ file, counts, caller, code })) return;
    const reason = `process.exit at ${run.relative(caller.file)}:${caller.line} ended ${run.relative(file)} before its tests did`;
    appendFileSync(path.join(__dirname, reportName), JSON.stringify({ event: "incomplete", reason }) + "\n");
  });
};

function isEarly({ file, counts, caller, code }) {
  const started = counts["test:enqueue"];
  const finished = Math.max(counts["test:complete"], counts["test:pass"] + counts["test:fail"]);
  const byTestCode = run.absolute(caller.file) === file || /(?:^|\/)(?:tests?|node_modules)\//.test(run.relative(caller.file));
  if (started === 0) return run.readSource(file).includes("node:test") || (!byTestCode && !code);
  const hidesFailure = counts["test:fail"] > 0 && !code;
  return finished < started || hidesFailure || !byTestCode;
}
