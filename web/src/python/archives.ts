/** Downloads and decompresses the archives that logreg_tools/web/archives.py writes. */

import { getStaticUrl, runScript } from "../load";
import { PythonError } from "./errors";

/** A download fails once no archive has received a byte for this long. */
const STALL_TIMEOUT_MS = 8000;

const pendingArchives = new Map<string, Promise<ArrayBuffer>>();
const receivedBytes = new Map<string, number>();
const progressListeners = new Set<() => void>();

/** The named tar files. Each is downloaded once per page, unless that fails. */
export async function loadArchives(
  names: string[],
  onProgress: (fraction: number) => void,
): Promise<ArrayBuffer[]> {
  const sumOver = (getSize: (name: string) => number | undefined) =>
    names.reduce((total, name) => total + (getSize(name) ?? 0), 0);
  const totalBytes = sumOver((name) => PYTHON_ARCHIVES[name]?.size);
  const listener = () => onProgress(sumOver((name) => receivedBytes.get(name)) / totalBytes);
  progressListeners.add(listener);
  try {
    return await Promise.all(names.map(loadArchive));
  } catch (error) {
    throw new PythonError("download", String(error));
  } finally {
    progressListeners.delete(listener);
  }
}

function loadArchive(name: string): Promise<ArrayBuffer> {
  let pending = pendingArchives.get(name);
  if (!pending) {
    pending = downloadBase64(name).then(decompress);
    pending.catch(() => pendingArchives.delete(name));
    pendingArchives.set(name, pending);
  }
  return pending;
}

function reportProgress(name: string, byteCount: number): void {
  receivedBytes.set(name, byteCount);
  for (const listener of progressListeners) listener();
}

async function downloadBase64(name: string): Promise<string> {
  const url = getStaticUrl(`python/${name}.js?v=${PYTHON_ARCHIVES[name]?.hash}`);
  // Only a script can be read from file://, and only `fetch` reports progress.
  if (url.protocol === "file:") {
    const { archive } = (await runScript(url)) as HTMLScriptElement & { archive: string };
    reportProgress(name, archive.length);
    return archive;
  }
  const script = await fetchText(url, (byteCount) => reportProgress(name, byteCount));
  return script.slice(script.indexOf('"') + 1, script.lastIndexOf('"'));
}

async function fetchText(url: URL, onProgress: (byteCount: number) => void): Promise<string> {
  const controller = new AbortController();
  let timer = 0;
  const resetTimer = () => {
    clearTimeout(timer);
    timer = setTimeout(() => controller.abort(), STALL_TIMEOUT_MS);
  };
  // Any archive's progress counts, because a server may send the responses one after another.
  progressListeners.add(resetTimer);
  try {
    onProgress(0);
    const response = await fetch(url, { signal: controller.signal });
    if (!response.ok || !response.body) throw new Error(`${url}: HTTP ${response.status}`);
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let text = "";
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      text += chunk.value;
      onProgress(text.length);
    }
    return text;
  } finally {
    progressListeners.delete(resetTimer);
    clearTimeout(timer);
  }
}

function decodeBase64(text: string): Uint8Array<ArrayBuffer> {
  if (Uint8Array.fromBase64) return Uint8Array.fromBase64(text);
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
  return bytes;
}

/** Rejects a truncated or corrupt archive, by gzip's checksum. */
function decompress(base64: string): Promise<ArrayBuffer> {
  const compressed = new Response(decodeBase64(base64)).body as ReadableStream;
  return new Response(compressed.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}
