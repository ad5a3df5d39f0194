import { serveOnLoopback } from '#testing/loopback-server';
import { startPlaywrightServer } from '#testing/playwright-server';

export async function prepare() {
  const playwright = await startPlaywrightServer();
  const site = await serveOnLoopback((_request, page) => page.end('<h1>Quarterly report</h1>'));
  // Loopback servers are stopped when the spec ends, so Playwright is stopped along with this one.
  const stopSite = site.stop.bind(site);
  site.stop = () => playwright.stop().then(stopSite);
  return { 'http://127.0.0.1:8931/mcp': playwright.url, 'http://127.0.0.1:8000': site.origin };
}
