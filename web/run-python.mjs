// Runs a Python script in Pyodide, with a host directory as its working directory.
// Usage: node run-python.mjs PYODIDE_DIRECTORY SCRIPT WORKING_DIRECTORY
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const [pyodideDirectory, script, workingDirectory] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(join(pyodideDirectory, "pyodide.mjs")).href);
const pyodide = await loadPyodide({ env: { PYTHONHASHSEED: "0", PYTHONNODEBUGRANGES: "1" } });
pyodide.mountNodeFS("/host", workingDirectory);
pyodide.FS.chdir("/host");
pyodide.runPython(readFileSync(script, "utf8"));
