/** Data that logreg_tools/site/work_data.py writes as scripts, since file:// has no fetch. */

import { getStaticUrl, runScript } from "../load";

export async function loadSiteData<T>(name: string): Promise<T> {
  const script = await runScript(getStaticUrl(`work/${name}.js`));
  return (script as HTMLScriptElement & { data: T }).data;
}
