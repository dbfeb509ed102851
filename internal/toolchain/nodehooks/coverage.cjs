// Asks V8 which of the changed lines ran in this process or thread. It sees the code as the runner has transformed it,
// so it needs nothing of the runner but a call of flush before a worker is ended.
"use strict";
const fs = { ...require("node:fs") };
const path = { ...require("node:path") };
const { isMainThread, threadId } = require("node:worker_threads");
const { stringify } = JSON;

const runsNoProjectCode = /\/(?:node_modules|lib)\/(?:npm|pnpm|yarn|corepack|turbo|typescript|eslint|prettier|oxlint|tsd)\//;
const requestFile = path.join(__dirname, "coverage.json");

// The calls of a run that is not measured do nothing.
module.exports = { isOn: false, byTest: false, flush() {} };

function entryFile() {
  try {
    return fs.realpathSync(process.argv[1]).replaceAll("\\", "/");
  } catch {
    return "";
  }
}

class Meter {
  constructor(request) {
    const { Session } = require("node:inspector");
    this.scripts = new (require("./coverage_scripts.cjs"))(request.lines, (id) => this.sourceOf(id));
    this.notes = path.join(__dirname, `${process.pid}-${threadId}.coverage`);
    this.session = new Session();
    this.session.connect();
    this.post = Session.prototype.post.bind(this.session);
    // Whoever takes V8's counts resets them, so the project's own coverage is listened to and never competed with.
    this.nodeFolder = process.env.NODE_V8_COVERAGE;
    this.hasOwner = false;
    this.listenToOthers(Session.prototype);
    if (this.nodeFolder) return;
    this.ask("Profiler.enable");
    this.ask("Profiler.startPreciseCoverage", { callCount: true, detailed: true });
  }

  // A session with its own thread answers at once.
  ask(method, parameters) {
    let answer;
    this.post(method, parameters, (_error, result) => (answer = result));
    return answer;
  }

  sourceOf(scriptId) {
    if (!this.debugging) this.debugging = this.ask("Debugger.enable");
    return this.ask("Debugger.getScriptSource", { scriptId })?.scriptSource;
  }

  listenToOthers(prototype) {
    const { post } = prototype;
    const meter = this;
    prototype.post = function (method, ...rest) {
      if (method === "Profiler.startPreciseCoverage") meter.hasOwner = true;
      const callback = rest.at(-1);
      if (method !== "Profiler.takePreciseCoverage" || typeof callback !== "function") return post.call(this, method, ...rest);
      let taken;
      post.call(this, method, ...rest.slice(0, -1), (error, answer) => {
        taken = answer?.result;
        callback(error, answer);
      });
      meter.record(taken);
    };
  }

  flush() {
    if (this.nodeFolder) this.record(this.takeThroughNode());
    else if (!this.hasOwner) this.record(this.ask("Profiler.takePreciseCoverage")?.result);
  }

  takeThroughNode() {
    require("node:v8").takeCoverage();
    const isOwn = (name) => name.startsWith(`coverage-${process.pid}-`) && name.endsWith(`-${threadId}.json`);
    const latest = fs.readdirSync(this.nodeFolder).filter(isOwn).sort().at(-1);
    const { result } = JSON.parse(fs.readFileSync(path.join(this.nodeFolder, latest), "utf8"));
    // Node names a report by the millisecond, and its own last one must not replace this one.
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2);
    return result;
  }

  record(taken = []) {
    try {
      const notes = this.scripts.describe(taken).map((note) => stringify(note) + "\n");
      if (notes.length === 0) return;
      const descriptor = fs.openSync(this.notes, "a");
      fs.writeSync(descriptor, notes.join(""));
      fs.closeSync(descriptor);
    } catch {
      // The run has ended, or this process may not write there.
    } finally {
      if (this.debugging) this.ask("Debugger.disable");
      this.debugging = undefined;
    }
  }
}

// Jest runs each test file in a context of its own. V8 walks the scripts of all contexts so far each time that it is asked,
// so unless zl wants to know each file's tests, it is asked only often enough to keep its answer small.
function flushBetweenContexts(flush, byTest) {
  const contextsPerFlush = byTest ? 1 : 25;
  const vm = require("node:vm");
  const { createContext } = vm;
  let created = 0;
  vm.createContext = function (...args) {
    if (created > 0 && created % contextsPerFlush === 0) flush();
    created++;
    return createContext.apply(this, args);
  };
}

// Jest compiles each module as a function. Keeping that text spares starting the debugger to ask for it.
function keepCompiledTexts(scripts) {
  const vm = require("node:vm");
  const { compileFunction } = vm;
  vm.compileFunction = function (source, parameters, options) {
    if (typeof source === "string" && typeof options?.filename === "string") scripts.keepText(options.filename, source);
    return compileFunction.call(this, source, parameters, options);
  };
}

// Jest kills a worker that takes over half a second to end, so a worker's counts are saved before each of its results.
function flushBeforeResults(flush) {
  const { send } = process;
  const resultMessage = 0;
  process.send = function (message, ...rest) {
    if (message?.[0] === resultMessage) flush();
    return send.call(this, message, ...rest);
  };
}

function main() {
  const entry = isMainThread ? entryFile() : "";
  if (process.versions.bun || !process.features.inspector || runsNoProjectCode.test(entry) || !fs.existsSync(requestFile)) return;
  // The process of node --test has no inspector, unless it runs the tests itself.
  if (process.execArgv.includes("--test") && !/test-isolation[= ]none/.test(process.execArgv.join(" "))) {
    module.exports.isOn = true;
    return;
  }
  const request = JSON.parse(fs.readFileSync(requestFile, "utf8"));
  const meter = new Meter(request);
  const flush = () => {
    try {
      meter.flush();
    } catch {
      // What zl adds must not fail a test.
    }
  };
  Object.assign(module.exports, { isOn: true, byTest: request.byTest, flush });
  process.on("exit", flush);
  if (!/\/jest(?:-cli|-worker)?\//.test(entry)) return;
  keepCompiledTexts(meter.scripts);
  if (entry.includes("/jest-worker/") && process.send) flushBeforeResults(flush);
  else flushBetweenContexts(flush, request.byTest);
}

try {
  // Required by the other hooks alone, this file would be missing from the workers.
  if (process.env.NODE_OPTIONS?.includes(__filename.replaceAll("\\", "/"))) main();
} catch {
  // A process that may not use the inspector is not measured.
}
