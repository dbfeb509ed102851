// Prints "from to" for each import and reference that the TypeScript compiler resolves within a folder.
const ts = require("typescript");
const path = require("node:path");

const files = ts.sys.readDirectory(process.argv[2], [".ts"]);
const options = { moduleResolution: ts.ModuleResolutionKind.Node10 };
for (const file of files) {
  const found = ts.preProcessFile(ts.sys.readFile(file));
  const targets = [
    ...found.importedFiles.map((i) => ts.resolveModuleName(i.fileName, path.resolve(file), options, ts.sys).resolvedModule?.resolvedFileName),
    ...found.referencedFiles.map((r) => ts.resolveTripleslashReference(r.fileName, file)),
  ];
  for (const target of targets.filter(Boolean).map((name) => path.relative(".", name))) {
    if (files.includes(target) && target !== file) console.log(file, target);
  }
}
