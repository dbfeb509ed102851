// What the hooks of all runners share: the run's settings, and the report of this process, which is JSON lines.
"use strict";
// These are taken now, since tests may replace them.
const { closeSync, openSync, readFileSync, realpathSync, unlinkSync, writeSync } = require("node:fs");
const path = { ...require("node:path") };
const { fileURLToPath } = require("node:url");
const { inspect } = require("node:util");
const { stringify } = JSON;
const settings = require("./settings.json");

const root = realpathSync(settings.root);
const maxMessage = 1800;

function withoutColours(text) {
  return text.replace(/\x1b\[[0-9;]*[A-Za-z]/g, "");
}

function absolute(file) {
  const name = path.resolve(file.startsWith("file:") ? fileURLToPath(file) : file);
  const behindLink = settings.root !== root && name.startsWith(settings.root + path.sep);
  return behindLink ? root + name.slice(settings.root.length) : name;
}

// remembered keeps the answer for the last file, which is asked about once for each of its tests.
function remembered(compute) {
  let last;
  return (file) => {
    if (!last || last.file !== file) last = { file, answer: compute(file) };
    return last.answer;
  };
}

const relative = remembered((file) => (file ? path.relative(root, absolute(file)).replaceAll("\\", "/") : ""));

const readSource = remembered((file) => {
  try {
    return readFileSync(file, "utf8");
  } catch {
    return "";
  }
});

// frames lists the places in a stack trace, innermost first.
function frames(stack) {
  const places = String(stack ?? "").matchAll(/^\s+at (?:async )?(?:.*? \()?(.+?)(?:\?[^:\n]*)?:(\d+):\d+\)?$/gm);
  return Array.from(places, ([, file, line]) => ({ file, line: Number(line) }));
}

// callers lists the places from which the present function was called.
function callers() {
  const limit = Error.stackTraceLimit;
  Error.stackTraceLimit = 30;
  const { stack } = new Error();
  Error.stackTraceLimit = limit;
  return frames(stack).filter((frame) => !frame.file.startsWith(__dirname));
}

function lineIn(file, places) {
  return places.find((place) => absolute(place.file) === absolute(file))?.line;
}

// lineOfTitle is for runners that do not say where a test stands.
function lineOfTitle(file, title) {
  const source = readSource(file);
  const places = ["'", '"', "`"].map((quote) => source.indexOf(quote + title + quote)).filter((at) => at >= 0);
  return places.length > 0 ? source.slice(0, Math.min(...places)).split("\n").length : 0;
}

const focusedCall = /^[ \t]*(?:(?:it|test|describe|suite)(?:\.\w+)*\.only|fit|fdescribe)\b(\.\w+)?\s*\(\s*(?:(["'`])(.*?)\2)?/gm;

// isFocusedOn tells whether .only chose one of the tests that ran, for runners that do not say so. Such a call may also
// stand in a string, so its title must be that of a test.
function isFocusedOn(file, ran) {
  const calls = Array.from(readSource(file).matchAll(focusedCall));
  return calls.some(([, table, , title]) => table || title === undefined || ran.some((test) => test.titles.includes(title)));
}

// failure describes something thrown. Its origin is the file in which that happened.
function failure(error) {
  const hasMessage = typeof error?.message === "string";
  const plain = typeof error === "string" ? error : hasMessage ? `${error.name ?? "Error"}: ${error.message}` : inspect(error);
  const places = frames(withoutColours(String(error?.stack ?? plain)));
  const own = places.find((place) => /^(?:file:|\/|\w:)/.test(place.file) && !/node_modules|^\.\./.test(relative(place.file)));
  const difference = typeof error?.diff === "string" ? `\n${error.diff}` : "";
  const where = own && hasMessage ? `\n    at ${relative(own.file)}:${own.line}` : "";
  return {
    outcome: "failed",
    message: withoutColours(plain + difference).slice(0, maxMessage) + where,
    origin: relative(places[0]?.file),
  };
}

// withoutRoot makes a name the same in the working tree and in the replay folder.
function withoutRoot(name) {
  return name.replaceAll(root + path.sep, "").replaceAll(root, ".");
}

class Report {
  // start opens the report of a runner. Names sort in the order in which the runners started.
  static start(runner) {
    const started = String(process.hrtime.bigint()).padStart(20, "0");
    const report = Report.join(`${started}-${process.pid}.jsonl`);
    report.write({ event: "start", runner });
    return report;
  }

  // join adds to the report of another process.
  static join(name) {
    return new Report(name);
  }

  constructor(name) {
    this.name = name;
    this.isMeasured = require("./coverage.cjs").isOn;
  }

  // The file is not kept open, since a worker thread would leak it, and a test may close any descriptor.
  write(event) {
    const descriptor = openSync(path.join(__dirname, this.name), "a");
    writeSync(descriptor, stringify(event) + "\n");
    closeSync(descriptor);
  }

  // Without titles, an event stands for its whole file.
  tell(event, { file, titles = [], ...result }) {
    const name = titles.length > 0 ? withoutRoot(titles.join(" > ")) : relative(file);
    this.write({ event, file: relative(file), name, ...result });
  }

  test(result) {
    this.tell("test", result);
  }

  // began and left tell how far a run got, in case it never gives its results.
  began(test) {
    this.tell("began", test);
  }

  left(test) {
    this.tell("left", test);
  }

  // file adds the results of one test file.
  file(file, tests) {
    for (const test of tests) this.test({ file, ...test });
    this.left({ file });
    const ran = tests.filter((test) => test.outcome !== "skipped");
    if (ran.length < tests.length && isFocusedOn(file, ran)) this.focused(file);
  }

  // A replay tells of single tests, for which it does not matter that others were left out.
  focused(file) {
    if (!settings.testsOnly) this.incomplete(`.only in ${relative(file)} keeps other tests from running`);
  }

  unloaded(file, error) {
    this.test({ file, ...failure(error), unloaded: true });
  }

  incomplete(reason) {
    this.write({ event: "incomplete", reason: withoutColours(reason) });
  }

  // A runner clears isMeasured if its tests run where V8 cannot be asked what ran.
  end() {
    this.write({ event: "end", measured: this.isMeasured });
  }

  // endEmpty ends a runner that has none of the selected files, which it would take for a mistake.
  endEmpty() {
    this.end();
    process.exit(0);
  }

  withdraw() {
    unlinkSync(path.join(__dirname, this.name));
  }
}

// hideFromChildren keeps a runner that a test starts from being counted, and gives tests the user's own Node.
function hideFromChildren() {
  const { env } = process;
  const options = (env.NODE_OPTIONS ?? "").replaceAll(settings.option, "").trim();
  if (options) env.NODE_OPTIONS = options;
  else delete env.NODE_OPTIONS;
  const shims = [settings.shims, path.join(__dirname, "bun")];
  if (env.PATH) env.PATH = env.PATH.split(path.delimiter).filter((dir) => !shims.includes(dir)).join(path.delimiter);
  delete env.ZL_NODE_TEST_PARENT;
  env.ZL_IN_RUNNER = "1";
}

const selected = settings.files && new Set(settings.files.map((file) => path.resolve(root, file)));

module.exports = {
  Report,
  absolute,
  callers,
  failure,
  hideFromChildren,
  isFocusedOn,
  lineIn,
  lineOfTitle,
  readSource,
  relative,
  // testsOnly says that the run is a replay, in which coverage and linters have no say.
  testsOnly: settings.testsOnly,
  // stopsAtFailure says that one failing test is all that zl wants to know of.
  stopsAtFailure: settings.stopsAtFailure,
  // selected holds the test files to run. It is null if all are.
  selected,
  isSelected: (file) => !selected || selected.has(absolute(file)),
  // names lists the tests to run, and namePattern matches their joined titles. They are null and empty if all are to run.
  names: settings.names,
  namePattern: settings.namePattern,
};
