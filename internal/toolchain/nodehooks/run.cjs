// What the hooks of all runners share: the run's settings, and the report of this process, which is JSON lines.
"use strict";
// These are taken now, since tests may replace them.
const { closeSync, openSync, readFileSync, realpathSync, unlinkSync, writeSync } = require("node:fs");
const path = require("node:path");
const { fileURLToPath } = require("node:url");
const { inspect, stripVTControlCharacters } = require("node:util");
const settings = require("./settings.json");

const root = realpathSync(settings.root);
const maxMessage = 4000;

function absolute(file) {
  const name = path.resolve(file.startsWith("file:") ? fileURLToPath(file) : file);
  const behindLink = settings.root !== root && name.startsWith(settings.root + path.sep);
  return behindLink ? root + name.slice(settings.root.length) : name;
}

function relative(file) {
  return file ? path.relative(root, absolute(file)).replaceAll("\\", "/") : "";
}

function readSource(file) {
  try {
    return readFileSync(file, "utf8");
  } catch {
    return "";
  }
}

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
  const quoted = ["'", '"', "`"].map((quote) => quote + title + quote);
  return readSource(file).split("\n").findIndex((line) => quoted.some((text) => line.includes(text))) + 1;
}

// failure describes something thrown. Its origin is the file in which that happened.
function failure(error) {
  const hasMessage = typeof error?.message === "string";
  const plain = typeof error === "string" ? error : hasMessage ? `${error.name ?? "Error"}: ${error.message}` : inspect(error);
  const stack = stripVTControlCharacters(String(error?.stack ?? plain));
  return {
    outcome: "failed",
    message: stripVTControlCharacters(plain).slice(0, maxMessage),
    origin: relative(frames(stack)[0]?.file),
  };
}

// withoutRoot makes a name the same in the working tree and in the replay folder.
function withoutRoot(name) {
  return name.replaceAll(root + path.sep, "").replaceAll(root, ".");
}

class Report {
  constructor(runner) {
    const started = String(process.hrtime.bigint()).padStart(20, "0");
    this.path = path.join(__dirname, `${started}-${process.pid}.jsonl`);
    this.descriptor = openSync(this.path, "a");
    this.write({ event: "start", runner });
  }

  write(event) {
    writeSync(this.descriptor, JSON.stringify(event) + "\n");
  }

  // test adds a result. Without titles, it stands for its whole file.
  test({ file, titles = [], ...result }) {
    const name = titles.length > 0 ? withoutRoot(titles.join(" > ")) : relative(file);
    this.write({ event: "test", file: relative(file), name, ...result });
  }

  unloaded(file, error) {
    this.test({ file, ...failure(error), unloaded: true });
  }

  incomplete(reason) {
    this.write({ event: "incomplete", reason: stripVTControlCharacters(reason) });
  }

  end() {
    this.write({ event: "end" });
  }

  // endEmpty ends a runner that has none of the selected files, which it would take for a mistake.
  endEmpty() {
    this.end();
    process.exit(0);
  }

  withdraw() {
    closeSync(this.descriptor);
    unlinkSync(this.path);
  }
}

// hideFromChildren keeps a runner that a test starts from being counted, and gives tests the user's own environment.
function hideFromChildren() {
  const { env } = process;
  const options = (env.NODE_OPTIONS ?? "").replaceAll(settings.option, "").trim();
  if (options) env.NODE_OPTIONS = options;
  else delete env.NODE_OPTIONS;
  if (env.PATH) env.PATH = env.PATH.split(path.delimiter).filter((dir) => dir !== settings.shims).join(path.delimiter);
  delete env.ZL_NODE_TEST_PARENT;
}

function startedByTest() {
  const underPytest = process.env.PYTEST_CURRENT_TEST ?? "";
  return underPytest !== settings.pytestTest;
}

const selected = settings.files && new Set(settings.files.map((file) => path.resolve(root, file)));

module.exports = {
  Report,
  absolute,
  callers,
  failure,
  frames,
  hideFromChildren,
  lineIn,
  lineOfTitle,
  readSource,
  relative,
  startedByTest,
  // testsOnly says that the run is a replay, in which coverage and linters have no say.
  testsOnly: settings.testsOnly,
  // selected holds the test files to run. It is null if all are.
  selected,
  isSelected: (file) => !selected || selected.has(absolute(file)),
  isSkippedLinter: (entry) => settings.testsOnly && settings.linters.some((name) => entry.includes(`/node_modules/${name}/`)),
};
