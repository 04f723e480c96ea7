/** Constants that logreg_tools/web/assets.py defines when it bundles. */

/** Changes whenever a file under `web/` does. */
declare const SOURCE_HASH: string;

/** The content hash and size in bytes of each `_static/python/NAME.js`. */
declare const PYTHON_ARCHIVES: Record<string, { hash: string; size: number }>;

/** `python/worker.ts`, bundled. */
declare const WORKER_SOURCE: string;
