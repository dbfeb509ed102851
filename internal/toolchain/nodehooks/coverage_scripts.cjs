// Turns V8's counts for ranges of the scripts that ran into lines of the project's files, through source maps.
"use strict";
const { readFileSync, realpathSync } = require("node:fs");
const { SourceMap } = require("node:module");
const path = { ...require("node:path") };
const { fileURLToPath } = require("node:url");

const root = realpathSync(require("./settings.json").root);
const words = /[\p{ID_Continue}$]+/gu;

// Istanbul's preamble, counters and comments. Source maps give them to lines near by, which would then count as run.
const instrumentation = [
  /function (cov_\w+)\(\)[^]*?\1\(\);/,
  /\bcov_\w+(?:\(\))?\.[sfb](?:\[\d+\])+/g,
  /\/\* istanbul ignore next \*\//g,
];

function read(file) {
  try {
    return readFileSync(file, "utf8");
  } catch {
    return "";
  }
}

// inProject returns the path in the project that a script's address names, or "".
function inProject(address, folder = root) {
  const plain = address.replace(/[?#].*/, "").replace(/^\/@fs(?=\/)/, "");
  if (plain === "" || plain.startsWith("node:") || plain.includes("/node_modules/")) return "";
  const name = path.relative(root, path.resolve(folder, plain.startsWith("file:") ? fileURLToPath(plain) : plain));
  return name.startsWith("..") ? "" : name.replaceAll("\\", "/");
}

// mapOf returns the source map that a text names, with the project's path for each of its sources.
function mapOf(text, file) {
  const at = text.lastIndexOf("//# sourceMappingURL=");
  const address = at < 0 ? "" : /=(\S*)/.exec(text.slice(at))[1];
  const inline = /^data:.*?;base64,(.*)/.exec(address);
  const mapFile = path.resolve(root, path.dirname(file), inline || !address ? "." : decodeURIComponent(address));
  try {
    const payload = JSON.parse(inline ? Buffer.from(inline[1], "base64").toString() : read(mapFile));
    const folder = path.resolve(inline ? mapFile : path.dirname(mapFile), payload.sourceRoot ?? "");
    const isOwn = (source) => payload.sources.length === 1 && path.basename(source) === path.basename(file);
    const files = new Map(payload.sources.map((source) => [source, isOwn(source) ? file : inProject(source ?? "", folder)]));
    return { payload, files };
  } catch {
    return undefined;
  }
}

// eachWord visits the words of a script, with their offset, their line and column counted from 0, and their text.
function eachWord(source, visit) {
  let start = 0;
  source.split("\n").forEach((text, line) => {
    if (!text.startsWith("//#")) for (const word of text.matchAll(words)) visit(start + word.index, line, word.index, word[0]);
    start += text.length + 1;
  });
}

// withoutInstrumentation puts spaces in its place, so that the offsets of the rest still hold.
function withoutInstrumentation(source) {
  const blank = (text) => text.replace(/[^\n]/g, " ");
  return instrumentation.reduce((text, pattern) => text.replace(pattern, blank), source);
}

module.exports = class Scripts {
  constructor(lines, sourceOf) {
    this.wanted = new Map(Object.entries(lines).map(([file, numbers]) => [file, new Set(numbers)]));
    this.sourceOf = sourceOf;
    this.builtFromWanted = new Map();
    this.placesById = new Map();
    this.placesByLength = new Map();
    this.keptTexts = new Map();
    this.savedLines = new Map();
  }

  keepText(address, source) {
    const file = inProject(address);
    if (this.wanted.has(file)) this.keptTexts.set(textKey(file, source.length), source);
  }

  describe(taken) {
    const own = taken.map((script) => ({ ...script, file: inProject(script.url) })).filter((script) => script.file);
    const tests = own.map((script) => script.file).filter((file) => /test|spec/i.test(file));
    return own.filter((script) => this.matters(script.file)).flatMap((script) => this.notesOn(script, tests));
  }

  matters(file) {
    if (this.wanted.has(file)) return true;
    if (!this.builtFromWanted.has(file)) {
      const sources = mapOf(read(path.join(root, file)), file)?.files.values() ?? [];
      this.builtFromWanted.set(file, Array.from(sources).some((source) => this.wanted.has(source)));
    }
    return this.builtFromWanted.get(file);
  }

  notesOn(script, tests) {
    const places = this.placesIn(script);
    if (!places) return [{ file: script.file, problem: "the runner transforms it, and gives no source map" }];
    const ranges = script.functions.flatMap((counted) => counted.ranges);
    const neverCalled = script.functions.filter((counted) => counted.functionName && counted.ranges[0].count === 0);
    return Array.from(places, ([file, offsetsByLine]) => {
      const note = { file, ran: [], notRun: [], tests };
      for (const [line, offsets] of offsetsByLine) {
        const counts = offsets.map((offset) => countAt(ranges, offset)).filter((count) => count !== undefined);
        if (counts.length === 0) continue;
        const ran = counts.some((count) => count > 0) && !neverCalled.some((counted) => liesWithin(counted, offsets));
        note[ran ? "ran" : "notRun"].push(line);
      }
      return note;
    });
  }

  // placesIn returns, by file and changed line, the offsets of that line's words in the script.
  placesIn({ scriptId, file, functions }) {
    if (this.placesById.has(scriptId)) return this.placesById.get(scriptId);
    // A runner compiles a file anew for each test file, and V8 reads every script there is before it gives the text of one.
    const [whole] = functions[0].ranges;
    const key = whole.startOffset === 0 ? textKey(file, whole.endOffset) : scriptId;
    if (!this.placesByLength.has(key)) {
      const saved = read(path.join(root, file));
      const isAsSaved = whole.startOffset === 0 && whole.endOffset === saved.length && /\.[cm]?js$/.test(file);
      const source = isAsSaved ? saved : (this.keptTexts.get(key) ?? this.sourceOf(scriptId));
      if (source === undefined) return new Map();
      this.placesByLength.set(key, this.locate(source, saved, file));
    }
    this.placesById.set(scriptId, this.placesByLength.get(key));
    return this.placesByLength.get(key);
  }

  locate(source, saved, file) {
    const places = new Map();
    const add = (name, line, offset) => {
      if (!this.wanted.has(name)) return;
      if (!places.has(name)) places.set(name, new Map());
      if (!this.wanted.get(name).has(line)) return;
      if (!places.get(name).has(line)) places.get(name).set(line, []);
      places.get(name).get(line).push(offset);
    };
    const map = mapOf(source, file);
    const builtMap = map && !this.wanted.has(file) && map.files.size === 1 && map.files.values().next().value === file;
    if (map) {
      // A runner may transform a built file once more, without regard to that file's own map.
      const steps = [map, ...(builtMap ? [mapOf(saved, file)] : [])].map((step) => ({ ...step, index: new SourceMap(step.payload) }));
      eachWord(withoutInstrumentation(source), (offset, line, column, word) => {
        const origin = steps.reduce(originOf, { line, column });
        if (origin && !this.isStrayElse(word, origin)) add(origin.file, origin.line + 1, offset);
      });
      return places;
    }
    const start = startOfSaved(source, saved);
    if (start < 0) return undefined;
    eachWord(source.slice(start, start + saved.length), (offset, line) => add(file, line + 1, start + offset));
    return places;
  }

  // Maps have no entry for an else, so it falls to the statement before it. That would count as run whenever its if did.
  isStrayElse(word, { file, line }) {
    if (word !== "else" || !this.wanted.has(file)) return false;
    if (!this.savedLines.has(file)) this.savedLines.set(file, read(path.join(root, file)).split("\n"));
    return !/\belse\b/.test(this.savedLines.get(file)[line] ?? "");
  }
};

function textKey(file, length) {
  return `${file} of length ${length}`;
}

function originOf(place, { index, files }) {
  const entry = place && index.findEntry(place.line, place.column);
  if (!entry || entry.generatedLine !== place.line) return undefined;
  return { file: files.get(entry.originalSource), line: entry.originalLine, column: entry.originalColumn };
}

// startOfSaved finds a file in the script that wraps it. Node blanks out types, which keeps every line where it is.
function startOfSaved(source, saved) {
  const [firstLine] = /^\uFEFF?(?:#!.*)?/.exec(saved);
  const found = source.indexOf(saved.slice(firstLine.length));
  if (found >= 0) return Math.max(found - firstLine.length, 0);
  const keepsLines = source.slice(0, saved.length).split("\n").length === saved.split("\n").length;
  return process.features.typescript && keepsLines ? 0 : -1;
}

// countAt goes by the narrowest range. It is undefined for code that V8 does not report again.
function countAt(ranges, offset) {
  let narrowest;
  for (const range of ranges) {
    const holds = range.startOffset <= offset && offset < range.endOffset;
    if (holds && (!narrowest || range.endOffset - range.startOffset <= narrowest.endOffset - narrowest.startOffset)) narrowest = range;
  }
  return narrowest?.count;
}

// liesWithin recognises a function that is written on one line. To define it is not to run that line.
function liesWithin({ ranges: [{ startOffset, endOffset }] }, offsets) {
  const slack = 8;
  const inside = offsets.filter((offset) => startOffset <= offset && offset < endOffset);
  return inside.length > 1 && inside[0] - startOffset < slack && endOffset - inside.at(-1) < 4 * slack && offsets.at(-1) < endOffset;
}
