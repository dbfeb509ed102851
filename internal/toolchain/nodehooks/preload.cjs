// Every Node process of a check loads this file first. It hooks the process if that is a test runner.
"use strict";
const fs = require("node:fs");
const { isMainThread } = require("node:worker_threads");

const runners = [
  { hooks: "./vitest.cjs", entry: /^(.*\/vitest)\/(?:vitest\.mjs|dist\/cli\.m?js)$/ },
  { hooks: "./mocha.cjs", entry: /^(.*\/mocha)\/(?:bin\/_?mocha(?:\.c?js)?|lib\/cli\/cli\.c?js)$/ },
  { hooks: "./jest.cjs", entry: /^(.*\/jest(?:-cli)?)\/bin\/jest\.js$/ },
  { hooks: "./jest.cjs", entry: /^(.*\/(?:react-scripts|craco))\/(?:dist\/)?scripts\/test\.js$/ },
  { hooks: "./ava.cjs", entry: /^(.*\/ava)\/entrypoints\/cli\.m?js$/ },
];
const unreadRunners = /\/node_modules\/(?:@playwright\/test|playwright|karma|jasmine|tap|tape|uvu|cypress)\//;
const runsNoTests = ["--version", "--help", "-h", "--listTests", "--showConfig", "--clearCache", "--list-reporters"];

function entryFile() {
  try {
    return fs.realpathSync(require.resolve(process.argv[1])).replaceAll("\\", "/");
  } catch {
    return "";
  }
}

function main() {
  const run = require("./run.cjs");
  if (run.startedByTest()) return run.hideFromChildren();
  if (process.env.ZL_NODE_TEST_PARENT?.startsWith(__dirname)) return require("./nodetest_file.cjs")();
  if (process.execArgv.includes("--test")) return require("./nodetest.cjs")();

  const entry = entryFile();
  if (unreadRunners.test(entry)) return run.hideFromChildren();
  if (run.isSkippedLinter(entry)) process.exit(0);
  if (process.argv.some((arg) => runsNoTests.includes(arg))) return;
  for (const runner of runners) {
    const found = runner.entry.exec(entry);
    // The project's own folder may have a runner's name.
    if (found && entry.includes("/node_modules/")) return require(runner.hooks)(found[1]);
  }
}

if (isMainThread) main();
