const STAND_IN_HOST = 'socket.invalid';

/** With no host, as in `user@/relevo?host=/run/postgresql`, it names a socket, and `URL` alone would refuse it. */
export function parseDatabaseUrl(text: string): URL | null {
  return URL.parse(text) ?? URL.parse(text.replace('@/', `@${STAND_IN_HOST}/`));
}

export function formatDatabaseUrl(url: URL): string {
  return url.hostname === STAND_IN_HOST ? url.href.replace(`${STAND_IN_HOST}/`, '/') : url.href;
}

/** The server's address, or the folder of its socket. */
export function hostOfDatabaseUrl({ hostname, host, searchParams }: URL): string {
  return searchParams.get('host') ?? (hostname === STAND_IN_HOST ? 'localhost' : host);
}
