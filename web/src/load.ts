/** Lazy loading by classic script elements, the only kind that works from `file://`. */

// `currentScript` is set only while the entry is first evaluated.
const ENTRY_URL = (document.currentScript as HTMLScriptElement).src;
const pendingScripts = new Map<string, Promise<void>>();

/** The URL of `path`, which is relative to the site's `_static` directory. */
export function getStaticUrl(path: string): URL {
  return new URL(`../${path}`, ENTRY_URL);
}

/** Runs the script at `url`, and resolves to its element. */
export function runScript(url: URL): Promise<HTMLScriptElement> {
  const script = document.createElement("script");
  return new Promise<HTMLScriptElement>((resolve, reject) => {
    script.onload = () => resolve(script);
    script.onerror = () => reject(new Error(`Could not load ${url}`));
    script.src = url.href;
    document.head.append(script);
  }).finally(() => script.remove());
}

/**
 * Runs `entries/NAME.ts` once. A failed load is retried by the next call.
 * Entries share no modules, so the loaded one publishes its API on `window`.
 */
export function loadScript(name: string): Promise<void> {
  let pending = pendingScripts.get(name);
  if (!pending) {
    pending = runScript(getStaticUrl(`app/${name}.js?v=${SOURCE_HASH}`)).then(() => {});
    pending.catch(() => pendingScripts.delete(name));
    pendingScripts.set(name, pending);
  }
  return pending;
}
