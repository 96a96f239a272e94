/** Finds the handler for a request among patterns such as `GET /channels/:chat`. */
export class Routes<Handler> {
  readonly #routes: { pattern: RegExp; handler: Handler }[];

  constructor(handlers: Record<string, Handler>) {
    this.#routes = Object.entries(handlers).map(([route, handler]) => ({
      pattern: new RegExp(`^${route.replace(/:(\w+)/g, '(?<$1>[^/]+)').replaceAll('@', '(?:@|%40)')}$`),
      handler,
    }));
  }

  find(method: string, path: string): { handler: Handler; params: Record<string, string> } | undefined {
    const line = `${method} ${path}`;
    for (const { pattern, handler } of this.#routes) {
      const match = pattern.exec(line);
      if (match) return { handler, params: { ...match.groups } };
    }
    return undefined;
  }
}
