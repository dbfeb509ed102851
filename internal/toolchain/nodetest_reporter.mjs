// A reporter for node --test. It writes JUnit XML into its own folder and prints nothing.
import { appendFileSync, readFileSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const escape = (text) => String(text ?? "").replace(/[&<>"]/g, (c) => `&#${c.charCodeAt(0)};`);
const loadError = /SyntaxError|ERR_MODULE_NOT_FOUND|Cannot find (module|package)/;

// A file without test() calls is still a test if it asserts at its top level.
function assertsByItself(file) {
  try {
    const source = readFileSync(file, "utf8");
    return !source.includes("node:test") && /assert|throw|process\.exit/.test(source);
  } catch {
    return false;
  }
}

function result(type, data, wholeFile, stderr) {
  const error = data.details?.error;
  if (data.skip !== undefined || data.todo !== undefined) return "<skipped/>";
  if (type === "test:pass") return "";
  if (wholeFile && loadError.test(stderr)) return `<error message="Test suite failed to run">${escape(stderr)}</error>`;
  const thrown = error?.cause?.name === "TypeError" ? error.cause.stack.split("\n", 2).join("\n") : error?.cause?.message;
  return `<failure>${escape(wholeFile ? stderr || error?.message : (thrown ?? error?.message))}</failure>`;
}

export default async function* (events) {
  const report = join(dirname(fileURLToPath(import.meta.url)), `node-${process.pid}.xml`);
  const names = [];
  const stderr = new Map();
  let pending = "";
  appendFileSync(report, "<testsuite>\n");
  for await (const { type, data } of events) {
    const absolute = data?.file && resolve(data.file.startsWith("file:") ? fileURLToPath(data.file) : data.file);
    if (type === "test:stderr") stderr.set(absolute, ((stderr.get(absolute) ?? "") + data.message).slice(-4000));
    if (type === "test:start") names.splice(data.nesting, Infinity, data.name);
    if (type !== "test:pass" && type !== "test:fail") continue;

    const wholeFile = data.nesting === 0 && resolve(data.name) === absolute;
    const passedAsGroup = type === "test:pass" && (data.details?.type === "suite" || (wholeFile && !assertsByItself(absolute)));
    if (passedAsGroup || data.details?.error?.failureType === "subtestsFailed") continue;
    const file = absolute ? relative(process.env.ZL_ROOT, absolute).replaceAll("\\", "/") : "";
    const name = wholeFile ? file : [...names.slice(0, data.nesting), data.name].join(" > ");
    pending += `<testcase classname="${escape(file)}" name="${escape(name)}" file="${escape(file)}" line="${data.line ?? 0}">`;
    pending += `${result(type, data, wholeFile, stderr.get(absolute) ?? "")}</testcase>\n`;
    if (pending.length > 65536) {
      appendFileSync(report, pending);
      pending = "";
    }
  }
  appendFileSync(report, pending + "</testsuite>\n");
}
