// node bytecode.mjs RUNTIME OUT.zip PACKAGE...
// Only this Pyodide can make bytecode that it will accept. Each entry is named after its source.
import { writeFileSync } from "node:fs";
import { join, sep } from "node:path";
import { pathToFileURL } from "node:url";

// Node.js would print the line that failed, which in Pyodide is a megabyte long.
process.on("uncaughtException", (error) => {
  console.error(error.message || error.type);
  process.exit(1);
});
const [runtime, out, ...packages] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(join(runtime, "pyodide.mjs")));
const pyodide = await loadPyodide({ indexURL: runtime + sep, packages });
pyodide.runPython(`
import importlib, importlib.util, marshal, pkgutil, re, sys, zipfile
import piplite, pyodide_kernel, ipywidgets, numpy.random, tflite, helpers

sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__
from helpers.notebooks.manifest import outlines

for package in ["helpers.kit", *outlines()]:
    for found in pkgutil.walk_packages(importlib.import_module(package).__path__, package + "."):
        importlib.import_module(found.name)

with zipfile.ZipFile("/tmp/bytecode.zip", "w") as archive:
    loaded = [getattr(module, "__spec__", None) for module in list(sys.modules.values())]
    for path, spec in {spec.origin: spec for spec in loaded if spec and spec.origin}.items():
        if inside := re.search(r"(?:site-packages|\\.zip)/(.*\\.py)$", path):
            source = spec.loader.get_data(path)
            code = compile(source, path, "exec", dont_inherit=True)
            # Flag 1 is "do not check against the source", whose date changes on unpacking.
            head = importlib.util.MAGIC_NUMBER + (1).to_bytes(4, "little")
            head += importlib.util.source_hash(source)
            archive.writestr(inside[1], head + marshal.dumps(code))
`);
writeFileSync(out, pyodide.FS.readFile("/tmp/bytecode.zip"));
