/** Starts Pyodide inside the worker, from files in memory. */

import type { loadPyodide, PyodideAPI } from "pyodide";
import type { StartRequest } from "./protocol";
import { type Files, parseTar } from "./tar";

/** The parts of Emscripten's module and settings that are used here. */
interface EmscriptenModule {
  FS: PyodideAPI["FS"];
  preloadedWasm: Record<string, unknown>;
  loadWebAssemblyModule(
    code: WebAssembly.Module,
    flags: object,
    name: string,
    scope: object,
  ): unknown;
}
type CreateModule = (settings: object) => Promise<EmscriptenModule>;

const INDEX_URL = "file:///";
const WORKING_DIRECTORY = "/book";
// The standard library is unpacked, which imports faster, but Pyodide still expects a zip file.
const EMPTY_ZIP = "PK\x05\x06".padEnd(22, "\0");

export function writeFiles(fileSystem: PyodideAPI["FS"], files: Record<string, Uint8Array>): void {
  for (const [name, content] of Object.entries(files)) {
    const path = name.startsWith("/") ? name : `${WORKING_DIRECTORY}/${name}`;
    fileSystem.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    fileSystem.writeFile(path, content, { canOwn: true });
  }
}

/** Leaves the file empty: the import system needs only to see that an extension exists. */
function takeFile(files: Files, path: string): Uint8Array<ArrayBuffer> {
  const content = files[path];
  if (!content) throw new Error(`The archives have no file ${path}`);
  files[path] = new Uint8Array();
  return content;
}

function importModule<T>(source: Uint8Array<ArrayBuffer>): Promise<T> {
  const blob = new Blob([source], { type: "text/javascript" });
  return import(new FileReaderSync().readAsDataURL(blob));
}

export async function startInterpreter({ archives, snapshot }: StartRequest): Promise<PyodideAPI> {
  const files: Files = Object.assign({}, ...archives.map(parseTar));
  const extensionPaths = Object.keys(files).filter((path) => path.endsWith(".so"));
  const [interpreter, extensions, loader, emscripten] = await Promise.all([
    WebAssembly.compile(takeFile(files, "/pyodide.asm.wasm")),
    Promise.all(extensionPaths.map((path) => WebAssembly.compile(takeFile(files, path)))),
    importModule<{ loadPyodide: typeof loadPyodide }>(takeFile(files, "/pyodide.mjs")),
    importModule<{ default: CreateModule }>(takeFile(files, "/pyodide.asm.mjs")),
  ]);

  // Pyodide has no option for loading from memory, so its two requests are answered here.
  globalThis.fetch = async (url) => {
    if (String(url).startsWith(INDEX_URL)) return new Response(EMPTY_ZIP);
    throw new TypeError("The page's Python has no network access");
  };
  WebAssembly.instantiateStreaming = async (_response, imports) => ({
    module: interpreter,
    instance: await WebAssembly.instantiate(interpreter, imports),
  });

  // A snapshot holds memory but not the function table. Linking every extension before Python
  // starts gives each the same addresses and table entries in every worker.
  function onRuntimeInitialized(this: EmscriptenModule): void {
    extensionPaths.forEach((path, index) => {
      const code = extensions[index] as WebAssembly.Module;
      this.preloadedWasm[path] = this.loadWebAssemblyModule(code, { nodelete: true }, path, {});
    });
  }

  return loader.loadPyodide({
    indexURL: INDEX_URL,
    lockFileContents: new TextDecoder().decode(takeFile(files, "/pyodide-lock.json")),
    env: { HOME: WORKING_DIRECTORY, PYTHONPATH: "/lib/python3.14", PYTHONDONTWRITEBYTECODE: "1" },
    fsInit: async (fileSystem) => writeFiles(fileSystem, files),
    createPyodideModule: (settings) =>
      emscripten.default(Object.assign(settings, { onRuntimeInitialized })) as never,
    _makeSnapshot: !snapshot,
    _loadSnapshot: snapshot,
  });
}
