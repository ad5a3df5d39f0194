import cookie from '@fastify/cookie';
import { runService } from '#infrastructure/app/run-service';
import { createHttpApp } from '#infrastructure/http/http-app';
import { ANONYMOUS_BODY_BYTES, BodyGate } from './authentication/body-gate.js';
import { serveConsole } from './console/serve-console.js';
import { serveGraphql } from './graphql/serve-graphql.js';
import { serveOpenApi } from './http/openapi.js';
import { OAuthController } from './oauth/oauth.controller.js';
import { RegistryModule } from './registry.module.js';
import { toolRouting } from './shapes/tool-routing.js';

await runService('registry', async (settings) => {
  const app = await createHttpApp(RegistryModule, settings, ANONYMOUS_BODY_BYTES, 600, toolRouting);
  await app.register(cookie);
  app.get(BodyGate).register(app.getHttpAdapter().getInstance());
  serveOpenApi(app);
  serveGraphql(app, settings.TOOLGATE_ADMIN_URL);
  await app.get(OAuthController).register(app.getHttpAdapter().getInstance());
  await serveConsole(app.getHttpAdapter().getInstance(), settings.TOOLGATE_ADMIN_URL);
  await app.listen(settings.TOOLGATE_ADMIN_PORT, settings.TOOLGATE_LISTEN_HOST);
  return app;
});
