import { createHash, timingSafeEqual } from 'node:crypto';
import {
  applyDecorators,
  type CanActivate,
  Controller,
  type ExecutionContext,
  Inject,
  Injectable,
  UseGuards,
} from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { SETTINGS, type Settings } from '#settings';
import { Refusal } from '../refusal.js';

function digest(token: string): Buffer {
  return createHash('sha256').update(token).digest();
}

@Injectable()
class AdminTokenGuard implements CanActivate {
  constructor(@Inject(SETTINGS) private readonly settings: Settings) {}

  canActivate(context: ExecutionContext): boolean {
    const { authorization = '' } = context.switchToHttp().getRequest<FastifyRequest>().headers;
    const given = /^Bearer +(\S+)$/i.exec(authorization)?.[1];
    const expected = this.settings.RELEVO_ADMIN_TOKEN;
    if (given && expected && timingSafeEqual(digest(given), digest(expected))) return true;
    throw new Refusal(
      'unauthorized',
      given ? 'the token is not valid' : 'send a token as "Authorization: Bearer …"',
    );
  }
}

/** A controller under `/v1` whose every route needs a token. */
export function ApiController(prefix: string): ClassDecorator {
  return applyDecorators(Controller(`v1/${prefix}`), UseGuards(AdminTokenGuard));
}
