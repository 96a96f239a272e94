import {
  applyDecorators,
  type CanActivate,
  createParamDecorator,
  type ExecutionContext,
  HttpCode,
  Injectable,
  RequestMapping,
  RequestMethod,
  SetMetadata,
  UseGuards,
} from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import type { Access, Operation } from '#contracts';
import { requestTime } from '../reading-time.js';
import { Refusal } from '../refusal.js';
import type { Caller } from './caller.js';
import { readRequest, type RequestTo } from './request.js';
import { SignIn } from './sign-in.js';

const OPERATION = Symbol('operation');

const admitted = new WeakMap<FastifyRequest, unknown>();
const Admitted = createParamDecorator((_: unknown, context: ExecutionContext) =>
  admitted.get(context.switchToHttp().getRequest()),
);

function authorize({ tenantId, scopes }: Caller, access: Access): void {
  if (tenantId === undefined) return;
  if (typeof access === 'string') throw new Refusal('forbidden', 'only the admin token may do this');
  if (!access.some((scope) => scopes.includes(scope)))
    throw new Refusal('forbidden', `this needs a key with the scope ${access.join(' or ')}`);
}

@Injectable()
class AccessGuard implements CanActivate {
  constructor(private readonly signIn: SignIn) {}

  async canActivate(context: ExecutionContext): Promise<boolean> {
    const operation = Reflect.getMetadata(OPERATION, context.getHandler()) as Operation;
    const http = context.switchToHttp();
    const request = http.getRequest<FastifyRequest<{ Body: Buffer | undefined }>>();
    const caller = await this.signIn.callerOf(request);
    authorize(caller, operation.access);
    const read = (): unknown => readRequest(operation, caller, request, http.getResponse());
    admitted.set(request, await requestTime.onBody(caller.tenantId, request.body, read));
    return true;
  }
}

type Handler<Served extends Operation> = (request: RequestTo<Served>) => unknown;

/**
 * Makes a method the route for an operation. It is called only with a request that is allowed and valid. A public
 * one has no caller, and is given nothing.
 */
export function Serves<Served extends Operation>(
  operation: Served,
): <Method extends Handler<Served>>(
  target: object,
  key: string,
  descriptor: TypedPropertyDescriptor<Method>,
) => void {
  const route = applyDecorators(
    RequestMapping({
      method: RequestMethod[operation.method],
      path: operation.path.replace(/\{(\w+)\}/g, ':$1'),
    }),
    HttpCode(operation.status ?? 200),
    SetMetadata(OPERATION, operation),
    ...(operation.access === 'public' ? [] : [UseGuards(AccessGuard)]),
  );
  return (target, key, descriptor) => {
    Admitted()(target, key, 0);
    route(target, key, descriptor);
  };
}
