import 'reflect-metadata';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter } from '@nestjs/platform-fastify';
import { serveOpenApi } from '../../dist/services/registry/src/http/openapi.js';
import { RegistryModule } from '../../dist/services/registry/src/registry.module.js';

export async function openApiDocument() {
  // A preview knows the routes but constructs no provider, so it needs neither settings nor servers.
  const adapter = new FastifyAdapter();
  serveOpenApi(await NestFactory.create(RegistryModule, adapter, { preview: true, logger: ['error'] }));
  return (await adapter.inject('/api/v1/openapi.json')).json();
}
