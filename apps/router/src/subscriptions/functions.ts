import { INDEXED_PLPGSQL, unindexed } from '#database';
import { SCHEMA } from '../schema.js';

/*
 * One user can be in several conversations, and the API knows no lanes, so changes of a subscription meet only here.
 * Each is decided under the user's lock, on the row as it then is, and leaves an item in `news`.
 */

const TABLE = `${SCHEMA}.subscriptions`;

/** `row` is the subscription as the change leaves it, which a later change must not rewrite. */
const newsOf = (change: string, reason: string, row: string, depth: string): string => `
  jsonb_strip_nulls(jsonb_build_object(
    'version', 1, 'id', gen_random_uuid(), 'at', date_part('epoch', clock_timestamp()),
    'change', ${change}, 'reason', ${reason}, 'expires_at', ${row}.expires_at, 'guild_id', ${row}.guild_id,
    'depth', ${depth}
  ))`;

/** An expiry that comes at once continues the chain of events that set it. A later one is a fresh start. */
const DEPTH_AT_EXPIRY = `CASE WHEN expires_at < changed_at + interval '1 minute' THEN depth ELSE 0 END`;

const LAPSE = `
CREATE OR REPLACE FUNCTION ${SCHEMA}.lapse_subscriptions(key uuid) RETURNS void ${INDEXED_PLPGSQL} AS $$
BEGIN
  UPDATE ${TABLE} held
  SET ended_at = expires_at, news = news || ${newsOf(`'ended'`, `'expired'`, 'held', DEPTH_AT_EXPIRY)}
  WHERE user_key = key AND ${unindexed('ended_at IS NULL')} AND expires_at <= now();
END $$;`;

/** Gives a user what is stored under their other names. Of two subscriptions to one topic, the longer stays. */
const ADOPT = `
CREATE FUNCTION ${SCHEMA}.adopt_subscriptions(given ${TABLE}, former_keys uuid[]) RETURNS void ${INDEXED_PLPGSQL} AS $$
DECLARE
  former ${TABLE};
  loser ${TABLE};
BEGIN
  FOR former IN SELECT * FROM ${TABLE} WHERE user_key = ANY (former_keys) AND user_key <> given.user_key LOOP
    DELETE FROM ${TABLE} WHERE topic = former.topic AND user_key = (
      SELECT user_key FROM ${TABLE} WHERE user_key IN (former.user_key, given.user_key) AND topic = former.topic
      ORDER BY coalesce(ended_at, expires_at, 'infinity') DESC OFFSET 1
    ) RETURNING * INTO loser;
    UPDATE ${TABLE} SET user_key = given.user_key, user_id = given.user_id, news = loser.news || news, retired_at = NULL
    WHERE user_key IN (former.user_key, given.user_key) AND topic = former.topic;
  END LOOP;
  UPDATE ${TABLE} SET phone = given.phone, phone_key = given.phone_key
  WHERE user_key = given.user_key AND phone IS DISTINCT FROM given.phone AND given.phone IS NOT NULL;
END $$;`;

/** Twenty changes, since one with an Idempotency-Key leaves two. */
const CAUSES_KEPT = 40;
const CAUSES = `(given.causes || held.causes)[:${CAUSES_KEPT}]`;

const JOIN = `
CREATE FUNCTION ${SCHEMA}.join_topic(given ${TABLE}, seconds int, extends boolean, is_placed boolean)
RETURNS void ${INDEXED_PLPGSQL} AS $$
DECLARE
  held ${TABLE};
  is_running boolean;
BEGIN
  SELECT * INTO held FROM ${TABLE} WHERE (user_key, topic) = (given.user_key, given.topic);
  IF given.causes <@ held.causes THEN RETURN; END IF;
  is_running := FOUND AND held.ended_at IS NULL;

  IF seconds IS NOT NULL THEN
    given.expires_at := seconds * interval '1 second'
      + CASE WHEN extends AND is_running THEN held.expires_at ELSE date_trunc('milliseconds', now()) END;
  END IF;
  IF given.expires_at <= now() AND NOT is_running THEN RETURN; END IF;

  -- A change that names no chat leaves the one that is known, unless that is in another guild.
  IF held.user_key IS NOT NULL AND NOT is_placed AND (given.guild_id IS NULL OR given.guild_id = held.guild_id) THEN
    SELECT held.conversation_id, held.account_id, held.chat, held.guild_id
    INTO given.conversation_id, given.account_id, given.chat, given.guild_id;
  END IF;
  IF (is_running AND NOT is_placed AND held.destination IS NOT NULL) OR (given.destination IS NULL AND held.is_personal) THEN
    SELECT held.destination, held.destination_key, held.is_personal, held.mute_keys
    INTO given.destination, given.destination_key, given.is_personal, given.mute_keys;
  END IF;

  -- A role that was given in a guild must be taken away there, though the user renews in private.
  IF is_running THEN given.guild_id := coalesce(given.guild_id, held.guild_id); END IF;

  given.news := coalesce(held.news, '{}');
  IF NOT is_running THEN
    given.news := given.news || ${newsOf(`'started'`, 'NULL', 'given', 'given.depth')};
  ELSIF given.expires_at IS DISTINCT FROM held.expires_at AND (given.expires_at <= now()) IS NOT TRUE THEN
    given.news := given.news || ${newsOf(`'renewed'`, 'NULL', 'given', 'given.depth')};
  END IF;

  SELECT coalesce(given.name, held.name), coalesce(given.language, held.language), coalesce(given.phone, held.phone),
         coalesce(given.phone_key, held.phone_key), CASE WHEN is_running THEN held.started_at ELSE now() END, now(), ${CAUSES}
  INTO given.name, given.language, given.phone, given.phone_key, given.started_at, given.changed_at, given.causes;
  DELETE FROM ${TABLE} WHERE (user_key, topic) = (given.user_key, given.topic);
  INSERT INTO ${TABLE} VALUES (given.*);
END $$;`;

const LEAVE = `
CREATE OR REPLACE FUNCTION ${SCHEMA}.leave_topic(given ${TABLE}, reason text) RETURNS void ${INDEXED_PLPGSQL} AS $$
BEGIN
  UPDATE ${TABLE} held
  SET ended_at = now(), causes = ${CAUSES}, news = news || ${newsOf(`'ended'`, 'reason', 'held', 'given.depth')}
  WHERE (user_key, topic) = (given.user_key, given.topic) AND ${unindexed('ended_at IS NULL')}
    AND NOT given.causes <@ held.causes;
END $$;`;

const FORGET = `
CREATE FUNCTION ${SCHEMA}.forget_subscription_news(key uuid, ids jsonb) RETURNS void ${INDEXED_PLPGSQL} AS $$
BEGIN
  UPDATE ${TABLE} SET news = ARRAY(SELECT item FROM unnest(news) item WHERE NOT ids ? (item->>'id'))
  WHERE user_key = key AND news <> '{}';
  UPDATE ${TABLE} SET retired_at = now()
  WHERE user_key = key AND ended_at IS NOT NULL AND news = '{}' AND retired_at IS NULL;
END $$;`;

/** Takes a list of `Change`. It returns no rows: the type only lets an INSERT call it. */
const CHANGE = `
CREATE FUNCTION ${SCHEMA}.change_subscriptions(changes jsonb) RETURNS SETOF ${TABLE} ${INDEXED_PLPGSQL} AS $$
DECLARE
  change jsonb;
  given ${TABLE};
BEGIN
  PERFORM pg_advisory_xact_lock(hashtext('${TABLE}'), lock) FROM (
    SELECT DISTINCT hashtext(key) AS lock
    FROM jsonb_array_elements(changes) item, jsonb_array_elements_text(item->'keys') key ORDER BY 1
  ) locks;

  FOR change IN SELECT jsonb_array_elements(changes) LOOP
    given := jsonb_populate_record(NULL::${TABLE}, change->'row');
    IF jsonb_array_length(change->'keys') > 1 THEN
      PERFORM ${SCHEMA}.adopt_subscriptions(given, ARRAY(SELECT jsonb_array_elements_text(change->'keys')::uuid));
    END IF;
    PERFORM ${SCHEMA}.lapse_subscriptions(given.user_key);
    CASE change->>'kind'
      WHEN 'join' THEN PERFORM ${SCHEMA}.join_topic(
        given, (change->>'seconds')::int, (change->>'extends')::boolean, (change->>'is_placed')::boolean);
      WHEN 'leave' THEN PERFORM ${SCHEMA}.leave_topic(given, change->>'reason');
      WHEN 'told' THEN PERFORM ${SCHEMA}.forget_subscription_news(given.user_key, change->'ids');
      WHEN 'settle' THEN NULL;
    END CASE;
  END LOOP;
END $$;`;

export const ENDING_FUNCTIONS = [LAPSE, LEAVE].join('\n');

export const FUNCTIONS = [LAPSE, ADOPT, JOIN, LEAVE, FORGET, CHANGE].join('\n');
