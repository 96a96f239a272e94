import type { MediaSource } from '#channels';
import type { Channel } from '#contracts';
import { type Keyring, SecretError } from '#secrets';

/** A change that an older sender could not read needs a new version, here and in `SEALED_FOR`. */
const PREFIX = '/media/v1/';
/** Keeps links and stored secrets from being opened as one another. */
const SEALED_FOR = 'media link v1';

/** A wildcard, because Fastify turns away a parameter of over 100 characters. */
export const MEDIA_ROUTE = `${PREFIX}*`;

/** What a link stands for. Whoever holds the link can fetch the file, but can read or change none of this. */
export interface MediaLink {
  tenant_id: string;
  bot_id: string;
  channel: Channel;
  source: MediaSource;
  name?: string;
  mime_type?: string;
  expires_at_ms: number;
}

/** The link's path. */
export function sealLink(keyring: Keyring, link: MediaLink): string {
  return PREFIX + keyring.seal(JSON.stringify(link), SEALED_FOR);
}

/** Takes what the route's wildcard matched. Undefined unless this installation sealed it. */
export function openLink(keyring: Keyring, sealed: string): MediaLink | undefined {
  try {
    return JSON.parse(keyring.open(sealed, SEALED_FOR)) as MediaLink;
  } catch (error) {
    if (error instanceof SecretError) return undefined;
    throw error;
  }
}
