import swagger, { type StaticDocumentSpec } from '@fastify/swagger';
import swaggerUi from '@fastify/swagger-ui';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import type { FastifyInstance } from 'fastify';
import { describeApi } from './openapi.js';

/** People paste tokens into this page, so it loads nothing from other hosts and can send nothing to them. */
const POLICY =
  "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; frame-ancestors 'none'";

/** Serves the API's reference at `/v1/docs`, and its OpenAPI document at `/v1/docs/json` and `/v1/docs/yaml`. */
@Injectable()
export class ReferencePage implements OnModuleInit {
  constructor(private readonly host: HttpAdapterHost) {}

  onModuleInit(): void {
    const fastify = this.host.httpAdapter.getInstance<FastifyInstance>();
    const document = describeApi() as unknown as StaticDocumentSpec['document'];
    // Awaiting it would finish every route before Nest sets the handler that makes Fastify's errors problems.
    void fastify.register(async (scope) => {
      await scope.register(swagger, { mode: 'static', specification: { document } });
      await scope.register(swaggerUi, {
        routePrefix: '/v1/docs',
        staticCSP: POLICY,
        theme: { title: 'Relevo API' },
        uiConfig: { layout: 'BaseLayout', deepLinking: true },
      });
    });
  }
}
