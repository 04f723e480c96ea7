/** Available only in workers, so it is missing from TypeScript's "dom" library. */
declare class FileReaderSync {
  readAsDataURL(blob: Blob): string;
}
