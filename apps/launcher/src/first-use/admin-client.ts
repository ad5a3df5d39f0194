export class AdminApiError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

const TIMEOUT_MS = 60_000;

/** The admin REST API of the workspace `default`. */
export class AdminClient {
  constructor(
    private readonly access: { adminUrl: string; adminKey: string },
    private readonly signal: AbortSignal,
  ) {}

  async request<Answer = unknown>(
    method: 'GET' | 'POST' | 'PATCH',
    route: string,
    body?: object,
  ): Promise<Answer> {
    const response = await fetch(`${this.access.adminUrl}/api/v1/workspaces/default${route}`, {
      method,
      headers: {
        authorization: `Bearer ${this.access.adminKey}`,
        ...(body && { 'content-type': 'application/json' }),
      },
      body: body && JSON.stringify(body),
      signal: AbortSignal.any([this.signal, AbortSignal.timeout(TIMEOUT_MS)]),
    });
    if (response.ok) return (response.status === 204 ? undefined : await response.json()) as Answer;
    throw new AdminApiError(
      response.status,
      `${method} ${route} answered ${response.status}: ${await response.text()}`,
    );
  }
}
