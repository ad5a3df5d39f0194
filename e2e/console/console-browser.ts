import axe from 'axe-core';
import { type Browser, type BrowserContextOptions, chromium, type Page } from 'playwright-core';
import { QUIET_CHROMIUM_FLAGS, requireChromium } from '#testing/chromium';
import type { TestPerson } from '#testing/test-person';
import { until } from '#testing/until';

/** Chromium, with a record of everything that the console should never cause. */
export class ConsoleBrowser {
  private faults: string[] = [];

  private constructor(private readonly browser: Browser) {}

  static async launch(): Promise<ConsoleBrowser> {
    return new ConsoleBrowser(
      await chromium.launch({ executablePath: requireChromium(), args: QUIET_CHROMIUM_FLAGS }),
    );
  }

  /** A page with cookies of its own. */
  async open(url: string, options: BrowserContextOptions = {}): Promise<Page> {
    // Without motion, or axe would measure contrast in the middle of a fade.
    const page = await this.browser.newPage({ reducedMotion: 'reduce', ...options });
    page.setDefaultTimeout(45_000);
    page.on('pageerror', (error) => this.faults.push(`Uncaught: ${error.message}`));
    await page.exposeFunction('reportViolation', (what: string) => this.faults.push(`CSP: ${what}`));
    await page.addInitScript(
      `addEventListener('securitypolicyviolation', (event) => reportViolation(event.violatedDirective + ' ' + event.blockedURI))`,
    );
    await page.goto(url);
    return page;
  }

  /** A page of the person's workspace, with their session. */
  openAs(
    { cookie, workspace }: TestPerson,
    place: string,
    options: BrowserContextOptions = {},
  ): Promise<Page> {
    const { adminUrl } = workspace.stack;
    const [name, value] = cookie.split('=') as [string, string];
    const flags = { path: '/', expires: -1, httpOnly: true, secure: false, sameSite: 'Lax' } as const;
    const storageState = {
      cookies: [{ name, value, domain: new URL(adminUrl).hostname, ...flags }],
      origins: [],
    };
    return this.open(`${adminUrl}/workspaces/${workspace.id}${place}`, { storageState, ...options });
  }

  /** Closes every page. Resolves to their uncaught errors and violations of the content security policy. */
  async closePages(): Promise<string[]> {
    await Promise.all(this.browser.contexts().map((context) => context.close()));
    return this.faults.splice(0);
  }

  close(): Promise<void> {
    return this.browser.close();
  }
}

/** Once nothing in sight is loading, being saved or moving. A hidden tab loads only when it is shown. */
export async function settled(page: Page): Promise<void> {
  await until(() =>
    page.evaluate(
      `![...document.querySelectorAll('[aria-busy=true]')].some((each) => each.checkVisibility()) && document.getAnimations().length === 0`,
    ),
  );
}

/** What axe finds serious or worse, in both themes, and whether the page is wider than its window. */
export async function accessibilityFaults(page: Page): Promise<string[]> {
  // A live update can redraw the page while axe measures it. A real fault is there the second time too.
  const faults = await findFaults(page);
  return faults.length > 0 ? findFaults(page) : faults;
}

async function findFaults(page: Page): Promise<string[]> {
  const faults: string[] = [];
  if (!(await page.evaluate('window.axe !== undefined'))) await page.evaluate(axe.source);
  for (const colorScheme of ['dark', 'light'] as const) {
    await page.emulateMedia({ colorScheme });
    await page.locator(`html[data-mantine-color-scheme=${colorScheme}]`).waitFor();
    await settled(page);
    // The themes differ in nothing but colour.
    const options = {
      preload: false,
      resultTypes: ['violations'],
      ...(colorScheme === 'dark' && { runOnly: ['color-contrast'] }),
    };
    const violations = await page.evaluate<axe.Result[]>(
      `axe.run(${JSON.stringify(options)}).then((all) => all.violations)`,
    );
    for (const { id, impact, nodes } of violations) {
      if (impact === 'serious' || impact === 'critical')
        faults.push(
          ...nodes.map(({ html, failureSummary }) => `${colorScheme}, ${id}: ${html} ${failureSummary}`),
        );
    }
  }
  if (await page.evaluate('document.documentElement.scrollWidth > innerWidth'))
    faults.push('It scrolls sideways.');
  return faults;
}
