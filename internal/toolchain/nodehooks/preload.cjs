// Every Node process of a check loads this file first. It hooks the process if that is a test runner.
"use strict";
const { realpathSync } = require("node:fs");
const { isMainThread } = require("node:worker_threads");

const runners = [
  { hooks: "./vitest.cjs", entry: /^(.*\/vitest)\/(?:vitest\.mjs|dist\/cli\.m?js)$/ },
  { hooks: "./mocha.cjs", entry: /^(.*\/mocha)\/(?:bin\/_?mocha(?:\.c?js)?|lib\/cli\/cli\.c?js)$/ },
  { hooks: "./jest.cjs", entry: /^(.*\/jest(?:-cli)?)\/bin\/jest\.js$/ },
  { hooks: "./jest.cjs", entry: /^(.*\/(?:react-scripts|craco))\/(?:dist\/)?scripts\/test\.js$/ },
  { hooks: "./ava.cjs", entry: /^(.*\/ava)\/entrypoints\/cli\.m?js$/ },
];
const unreadRunners = /\/node_modules\/(?:@playwright\/test|playwright|karma|jasmine|tap|tape|uvu|cypress)\//;
const runsNoTests = ["--version", "--help", "-h", "--listTests", "--showConfig", "--clearCache", "--list-reporters", "--list-interfaces"];
const importsNodeTest = /(?:\bfrom|\brequire\s*\()\s*["']node:test["']/;

function entryFile() {
  try {
    return realpathSync(require.resolve(process.argv[1])).replaceAll("\\", "/");
  } catch {
    return "";
  }
}

// onlyChecks recognises a linter or a type check. Those behind a script that could not be rewritten still start.
function onlyChecks(entry) {
  const isOneOf = (...packages) => packages.some((name) => entry.includes(`/node_modules/${name}/`));
  const hasOneOf = (...options) => process.argv.some((arg) => options.includes(arg));
  if (isOneOf("prettier")) return hasOneOf("--check", "-c", "--list-different", "-l");
  if (isOneOf("typescript", "vue-tsc", "@typescript/native-preview")) return hasOneOf("--noEmit");
  return isOneOf("eslint", "oxlint", "tslint", "stylelint", "standard", "xo", "@biomejs/biome", "oxfmt", "tsd", "publint");
}

function hookInstalled(entry, run) {
  if (unreadRunners.test(entry)) return run.hideFromChildren();
  if (run.testsOnly && onlyChecks(entry)) process.exit(0);
  if (process.argv.some((arg) => runsNoTests.includes(arg))) return;
  for (const runner of runners) {
    const found = runner.entry.exec(entry);
    if (found) return require(runner.hooks)(found[1]);
  }
}

function main() {
  const run = require("./run.cjs");
  if (process.env.ZL_IN_RUNNER) return run.hideFromChildren();
  if (process.env.ZL_NODE_TEST_PARENT?.startsWith(__dirname)) return require("./nodetest_file.cjs").hookChild();
  if (process.execArgv.includes("--test")) return require("./nodetest.cjs").hookParent();

  const entry = entryFile();
  if (entry.includes("/node_modules/")) return hookInstalled(entry, run);
  if (importsNodeTest.test(run.readSource(entry))) return require("./nodetest.cjs").hookScript(entry);
  // A script that is itself a test may try a runner on its fixtures.
  if (/[._-](?:test|spec)\.[cm]?[jt]s$/.test(entry) && !/\/run[^/]*$/.test(entry)) run.hideFromChildren();
}

if (isMainThread) main();
