/** File contents by absolute path. */
export type Files = Record<string, Uint8Array<ArrayBuffer>>;

const BLOCK_SIZE = 512;

/** Reads a ustar archive of regular files. */
export function parseTar(buffer: ArrayBuffer): Files {
  const decoder = new TextDecoder();
  const files: Files = {};
  let offset = 0;
  const readField = (start: number, length: number) =>
    decoder.decode(new Uint8Array(buffer, offset + start, length)).split("\0", 1)[0] ?? "";
  for (let name = readField(0, 100); name; name = readField(0, 100)) {
    const prefix = readField(345, 155);
    const size = Number.parseInt(readField(124, 12), 8);
    offset += BLOCK_SIZE;
    files[prefix ? `/${prefix}/${name}` : `/${name}`] = new Uint8Array(buffer, offset, size);
    offset += Math.ceil(size / BLOCK_SIZE) * BLOCK_SIZE;
  }
  return files;
}
