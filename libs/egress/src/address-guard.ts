import { lookup as systemLookup, type LookupAddress } from 'node:dns';
import { isIP, type LookupFunction } from 'node:net';
import ipaddr from 'ipaddr.js';
import { buildConnector } from 'undici';

export type AddressRange = [ipaddr.IPv4 | ipaddr.IPv6, number];

export type Resolver = (
  hostname: string,
  done: (error: Error | null, addresses: LookupAddress[]) => void,
) => void;

const GLOBAL_IPV6 = ipaddr.parseCIDR('2000::/3');

export class ForbiddenAddressError extends Error {
  override readonly name = 'ForbiddenAddressError';
}

/** A CIDR, or one address. Undefined when it is neither. */
export function parseAddressRange(text: string): AddressRange | undefined {
  const [address = '', bits] = text.split('/');
  const version = isIP(address);
  const cidr = bits === undefined ? `${address}/${version === 4 ? 32 : 128}` : text;
  return version !== 0 && ipaddr.isValidCIDR(cidr) ? ipaddr.parseCIDR(cidr) : undefined;
}

/** Public unicast addresses, and those in `allowed`. */
export function isReachable(text: string, allowed: readonly AddressRange[]): boolean {
  const address = ipaddr.process(text);
  const isIn = ([base, bits]: AddressRange): boolean =>
    base.kind() === address.kind() && address.match(base, bits);
  const isPublic = address.range() === 'unicast' && (address.kind() === 'ipv4' || isIn(GLOBAL_IPV6));
  return isPublic || allowed.some(isIn);
}

const systemResolver: Resolver = (hostname, done) => systemLookup(hostname, { all: true }, done);

/** Checks the very addresses that the socket dials, so a name that resolves differently each time gains nothing. */
export function guardedConnector(
  allowed: readonly AddressRange[],
  timeoutMs: number,
  resolve: Resolver = systemResolver,
): buildConnector.connector {
  const refusal = (host: string): Error =>
    new ForbiddenAddressError(`${host} is a private address, and RELEVO_EGRESS_ALLOW does not list it`);

  const lookup: LookupFunction = (hostname, options, done) =>
    resolve(hostname, (error, addresses) => {
      if (error) return done(error, []);
      const reachable = addresses.filter(({ address }) => isReachable(address, allowed));
      const [first] = reachable;
      if (!first) return done(refusal(hostname), []);
      return options.all ? done(null, reachable) : done(null, first.address, first.family);
    });
  const connect = buildConnector({ lookup, timeout: timeoutMs });

  return (options, done) => {
    // A literal address is dialled without a lookup.
    const host = options.hostname.replace(/^\[|\]$/g, '');
    if (isIP(host) && !isReachable(host, allowed)) queueMicrotask(() => done(refusal(host), null));
    else connect(options, done);
  };
}
