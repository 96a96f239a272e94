import { expect, it } from 'vitest';
import { splitPassword } from '../src/backup/libpq-url.js';

it.each([
  ['postgres://me:p%40ss@db/relevo', 'postgres://me@db/relevo', 'p@ss'],
  ['postgres://me:50%off@db/relevo', 'postgres://me@db/relevo', '50%off'],
  ['postgres://db/relevo?password=pass&options=-c%20a', 'postgres://db/relevo?options=-c%20a', 'pass'],
  ['postgres://me:pass@/relevo?host=/run/postgresql', 'postgres://me@/relevo?host=/run/postgresql', 'pass'],
])('takes the password out of %s, and leaves the rest as it is', (url, address, PGPASSWORD) => {
  expect(splitPassword(url)).toEqual({ address, PGPASSWORD });
});
