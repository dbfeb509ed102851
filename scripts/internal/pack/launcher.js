#!/usr/bin/env node
// Starts the zl that npm installed for this platform.
"use strict";
const { spawn } = require("node:child_process");

const platformPackage = `@zl/zl-${process.platform}-${process.arch}`;
let program;
try {
  program = require.resolve(`${platformPackage}/bin/zl${process.platform === "win32" ? ".exe" : ""}`);
} catch {
  console.error(`error: ${platformPackage} is not installed; install zl again, without --omit=optional`);
  process.exit(3);
}

const child = spawn(program, process.argv.slice(2), { stdio: "inherit" });
// A terminal sends Ctrl-C to zl as well, and a second one would cut its clean-up short.
process.on("SIGINT", () => process.stdin.isTTY || child.kill("SIGINT"));
process.on("SIGTERM", () => child.kill("SIGTERM"));
process.on("SIGHUP", () => child.kill("SIGHUP"));
child.on("error", (error) => {
  console.error(`error: ${program} cannot be started: ${error.message}`);
  process.exit(3);
});
child.on("exit", (code, signal) => process.exit(code ?? 128 + require("node:os").constants.signals[signal]));
