import { describe, expect, it } from 'vitest';
import { isReachable, parseAddressRange } from '#egress';

describe('isReachable', () => {
  it.each([
    ['this host', ['0.0.0.0', '0.1.2.3', '::']],
    ['loopback', ['127.0.0.1', '127.255.255.254', '::1']],
    ['private', ['10.0.0.1', '172.16.0.0', '172.31.255.255', '192.168.1.1', 'fc00::1', 'fd12:3456::1']],
    ['link-local', ['169.254.0.1', '169.254.169.254', 'fe80::1', 'fe80::1%eth0']],
    ['site-local', ['fec0::1']],
    ['carrier-grade NAT', ['100.64.0.0', '100.127.255.255']],
    ['multicast and broadcast', ['224.0.0.1', '255.255.255.255', 'ff02::1']],
    ['reserved', ['192.0.0.1', '192.0.2.1', '198.18.0.1', '240.0.0.1', '2001:db8::1', '100::1', '4000::1']],
    ['mapped', ['::ffff:127.0.0.1', '::ffff:7f00:1', '::ffff:10.0.0.1', '::ffff:a9fe:a9fe']],
    ['translated', ['::7f00:1', '::ffff:0:a00:1', '64:ff9b::a00:1', '64:ff9b:1::a00:1']],
    ['tunnelled', ['2002:a00:1::', '2001:0:a00:1::']],
  ])('refuses %s addresses', (_, addresses) => {
    expect(addresses.filter((address) => isReachable(address, []))).toEqual([]);
  });

  it.each(['9.255.255.255', '11.0.0.0', '172.15.255.255', '172.32.0.0', '::ffff:11.0.0.1', '2a00::1'])(
    'allows the public address %s',
    (address) => {
      expect(isReachable(address, [])).toBe(true);
    },
  );

  it.each([
    ['10.1.0.0/16', '10.1.255.255', true],
    ['10.1.0.0/16', '::ffff:10.1.0.1', true],
    ['10.1.0.0/16', '10.2.0.0', false],
    ['127.0.0.1', '127.0.0.1', true],
    ['127.0.0.1', '127.0.0.2', false],
    ['0.0.0.0/0', '::1', false],
    ['::/0', '::ffff:127.0.0.1', false],
    ['fd00::/8', 'fd12::1', true],
    ['::1', '::1', true],
  ])('with %s listed, answers for %s: %s', (range, address, expected) => {
    expect(isReachable(address, [parseAddressRange(range)])).toBe(expected);
  });
});

describe('parseAddressRange', () => {
  it.each([
    '',
    'localhost',
    '10',
    '10.0.0/8',
    '010.0.0.1',
    '10.0.0.0/',
    '10.0.0.0/33',
    '10.0.0.0/8/8',
    '::/129',
  ])('refuses "%s"', (text) => {
    expect(parseAddressRange(text)).toBeUndefined();
  });
});
