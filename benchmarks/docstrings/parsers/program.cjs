// For each path on stdin, prints a digest of TypeScript's tree without comments, or "invalid".
const { createHash } = require("node:crypto");
const { readFileSync } = require("node:fs");
const ts = require("typescript");

const printer = ts.createPrinter({ removeComments: true });
for (const path of readFileSync(0, "utf8").split("\n").filter(Boolean)) {
  const file = ts.createSourceFile(path, readFileSync(path, "utf8"), ts.ScriptTarget.Latest);
  const text = printer.printFile(file);
  console.log(
    file.parseDiagnostics.length ? "invalid" : createHash("sha256").update(text).digest("hex"),
  );
}
