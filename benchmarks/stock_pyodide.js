// The baseline: Pyodide and NumPy's wheel as published, loaded as Pyodide's documentation advises.
import { loadPyodide } from "./pyodide/pyodide.mjs";

async function startPython(wheelName) {
  const [pyodide, book] = await Promise.all([
    loadPyodide({ packages: [new URL(wheelName, location).href] }),
    fetch("book.zip").then((response) => response.arrayBuffer()),
  ]);
  pyodide.unpackArchive(book, "zip");
  return pyodide.pyimport("logreg_book.page.bridge").dispatch_call;
}

let dispatchCall;
self.onmessage = async ({ data: { wheelName, target, keywordArguments } }) => {
  dispatchCall ??= await startPython(wheelName);
  postMessage(JSON.parse(dispatchCall(target, JSON.stringify(keywordArguments), console.log)));
};
