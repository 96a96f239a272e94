/** A link is written again in each part that it reaches, so it must leave room in the smallest. */
const LINK_LENGTH_MAX = 512;
const USER_LINK = /^tg:\/\/user\?id=(\d{1,16})$/;

/** The id in a link that mentions a Telegram user. */
export function mentionedUser(url: string): string | undefined {
  return USER_LINK.exec(url)?.[1];
}

/** A target that every platform can link to, one that is safe to write out, or undefined for any other. */
export function readTarget(target: string): { url: string } | { address: string } | undefined {
  if (mentionedUser(target)) return { url: target };
  const { protocol, href, pathname } = URL.parse(target) ?? {};
  if (pathname && (protocol === 'mailto:' || protocol === 'tel:')) return { address: pathname };
  if (!href || (protocol !== 'http:' && protocol !== 'https:')) return undefined;
  // In markup, any of these could end the link or a style around it.
  const url = href.replace(/[()*`\\|]|~(?=~|$)/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`);
  return url.length <= LINK_LENGTH_MAX ? { url } : { address: url };
}

/** Whether the label is the link's own address, so that showing both would show it twice. */
export function isOwnAddress(label: string, url: string): boolean {
  const target = /\s/.test(label) ? undefined : readTarget(label);
  return label === url || (target !== undefined && Object.values(target).includes(url));
}
