import { TELEGRAM_OPT_IN_UPDATES } from '#channels';
import { INDEXED_PLPGSQL } from '#database';
import { SCHEMA } from '../../schema.js';

// The operations on a log. Each locks the log's row before it reads, so positions and ids are in commit order.

const LOGS = `${SCHEMA}.update_logs`;
const UPDATES = `${SCHEMA}.updates`;

/** As at Telegram, an offset that is further ahead than this confirms nothing. */
const OFFSET_LEAD_MAX = 10;

/** Telegram holds no more updates than this, so no more can be late. */
const OVERTAKEN_MAX = 100_000;

/** Telegram's ids stay below this, and some libraries keep them in 32 bits. */
const UPDATE_ID_LIMIT = 2_000_000_000;

const LOG_PARAMETERS = 'log_key uuid, tenant text, bot text';

/** Sets `head` to the log's row, made if need be. */
const LOCK_LOG = `
  INSERT INTO ${LOGS} (key, tenant_id, bot_id) VALUES (log_key, tenant, bot) ON CONFLICT DO NOTHING;
  SELECT * INTO head FROM ${LOGS} WHERE key = log_key FOR UPDATE;`;

/** Until a bot has asked, all is kept: no one knows what it had asked of Telegram. */
const IS_ALLOWED = `CASE
  WHEN head.allowed IS NULL THEN true
  WHEN head.allowed = '{}' THEN kind <> ALL ('{${TELEGRAM_OPT_IN_UPDATES.join()}}')
  ELSE kind = ANY (head.allowed) END`;

const deleting = (counter: string, condition: string): string => `
  WITH deleted AS (DELETE FROM ${UPDATES} WHERE log = log_key AND ${condition} RETURNING 1)
  SELECT ${counter} + count(*) INTO ${counter} FROM deleted;`;

/** Remembers `kinds`, if given. What the bot has been shown already stays. */
const ALLOW_KINDS = `
  IF head.allowed IS NULL OR head.allowed <> kinds THEN
    UPDATE ${LOGS} SET allowed = coalesce(kinds, '{}') WHERE key = log_key RETURNING * INTO head;
    ${deleting('discarded', `update_id IS NULL AND NOT ${IS_ALLOWED}`)}
  END IF;`;

const appendUpdates = `
CREATE FUNCTION ${SCHEMA}.append_updates(
  ${LOG_PARAMETERS}, ids uuid[], replays int[], platform_ids bigint[], lanes uuid[], kinds text[], traceparents text[],
  retries text[], parcels text[], OUT stored int, OUT discarded int, OUT has_webhook boolean
) ${INDEXED_PLPGSQL} AS $$
DECLARE
  head ${LOGS};
BEGIN
  ${LOCK_LOG}
  has_webhook := head.webhook IS NOT NULL;
  WITH received AS (
    INSERT INTO ${SCHEMA}.update_receipts (id, replay, tenant_id)
    SELECT *, tenant FROM unnest(ids, replays) ON CONFLICT DO NOTHING RETURNING id, replay
  ), fresh AS (
    SELECT min(n) AS n FROM (
      SELECT id, replay, n FROM unnest(ids, replays) WITH ORDINALITY AS arrival (id, replay, n)
      UNION ALL SELECT id, replay, NULL FROM received
    ) both_lists GROUP BY id, replay HAVING count(*) > count(n)
  ), appended AS (
    INSERT INTO ${UPDATES} (log, position, platform_id, lane, tenant_id, kind, traceparent, retry, parcel)
    SELECT log_key, head.last_position + row_number() OVER (ORDER BY n), platform_ids[n], lanes[n], tenant, kind,
           traceparents[n], retries[n], parcels[n]
    FROM fresh, LATERAL (SELECT kinds[n]) named (kind) WHERE ${IS_ALLOWED} RETURNING 1
  )
  SELECT count(*), (SELECT count(*) FROM fresh) - count(*) INTO stored, discarded FROM appended;
  UPDATE ${LOGS} SET last_position = last_position + stored WHERE key = log_key;
END $$;`;

/**
 * Gives ids to those of the next `wanted` updates that have none. Ids count on by one from where Telegram left off, rather
 * than follow Telegram's, so that they do not run ahead of Telegram's own: a bot that goes back takes its offset along.
 */
const numberUpdates = `
CREATE FUNCTION ${SCHEMA}.number_updates(head ${LOGS}, after_position bigint, wanted int, lowest_id bigint)
RETURNS void ${INDEXED_PLPGSQL} AS $$
DECLARE
  positions bigint[] := ARRAY(
    SELECT position FROM (
      SELECT position, update_id FROM ${UPDATES} WHERE log = head.key AND position > after_position ORDER BY position LIMIT wanted
    ) next WHERE update_id IS NULL ORDER BY position
  );
  last_id bigint := head.last_update_id;
BEGIN
  IF positions = '{}' THEN RETURN; END IF;
  IF last_id IS NULL THEN
    SELECT coalesce(min(platform_id), 1) - 1 INTO last_id FROM ${UPDATES} WHERE log = head.key;
    -- Those between the bot's offset and the first to arrive may be late. An offset of 1 is a library's way to give none.
    IF lowest_id > greatest(1, last_id - ${OVERTAKEN_MAX}) THEN last_id := lowest_id - 1; END IF;
  END IF;
  last_id := greatest(last_id, lowest_id - 1);
  UPDATE ${UPDATES} SET update_id = last_id + array_position(positions, position) WHERE log = head.key AND position = ANY (positions);
  UPDATE ${LOGS} SET last_update_id = last_id + cardinality(positions) WHERE key = head.key;
END $$;`;

/**
 * A bot's first offset is Telegram's. If the log already holds every id from its lowest up to that offset, these are what
 * the bot took from Telegram last and had not yet confirmed. In any other case it may never have seen them.
 */
const CONFIRM_TELEGRAMS_LAST = `
  IF head.poller IS NULL AND head.last_update_id IS NULL AND (
    SELECT count(DISTINCT platform_id) = asked_offset - min(platform_id) FROM ${UPDATES} WHERE log = log_key AND platform_id < asked_offset
  ) THEN
    ${deleting('taken', 'platform_id < asked_offset')}
    UPDATE ${LOGS} SET last_update_id = asked_offset - 1 WHERE key = log_key RETURNING * INTO head;
  END IF;`;

/** One look at the log for a getUpdates request. Its first also confirms, and takes the place of any older request. */
const pollUpdates = `
CREATE FUNCTION ${SCHEMA}.poll_updates(
  ${LOG_PARAMETERS}, this_poll uuid, is_first boolean, asked_offset bigint, wanted int, kinds text[], bytes_max int,
  OUT conflict text, OUT taken int, OUT discarded int, OUT batch json
) ${INDEXED_PLPGSQL} AS $$
DECLARE
  head ${LOGS};
BEGIN
  ${LOCK_LOG}
  taken := 0;
  discarded := 0;
  conflict := CASE WHEN head.webhook IS NOT NULL THEN 'webhook' WHEN NOT is_first AND head.poller <> this_poll THEN 'poll' END;
  IF conflict IS NOT NULL THEN RETURN; END IF;
  ${CONFIRM_TELEGRAMS_LAST}

  IF is_first THEN
    UPDATE ${LOGS} SET poller = this_poll WHERE key = log_key;
    ${ALLOW_KINDS}
    IF asked_offset < 0 THEN
      ${deleting('discarded', `position <= (SELECT position FROM ${UPDATES} WHERE log = log_key ORDER BY position DESC OFFSET -asked_offset LIMIT 1)`)}
    ELSIF asked_offset <= head.last_update_id + 1 + ${OFFSET_LEAD_MAX} THEN
      ${deleting('taken', 'update_id < asked_offset')}
    END IF;
  END IF;

  -- An offset from elsewhere raises the ids, unless lower ones are still to be confirmed.
  PERFORM ${SCHEMA}.number_updates(head, 0, wanted, CASE
    WHEN asked_offset < ${UPDATE_ID_LIMIT} AND NOT EXISTS (SELECT FROM ${UPDATES} WHERE log = log_key AND update_id IS NOT NULL)
    THEN asked_offset END);
  SELECT json_agg(json_build_object('update_id', update_id, 'parcel', parcel) ORDER BY position) INTO batch FROM (
    SELECT position, update_id, parcel, sum(octet_length(parcel)) OVER (ORDER BY position) - octet_length(parcel) AS bytes_before
    FROM ${UPDATES} WHERE log = log_key ORDER BY position LIMIT wanted
  ) next WHERE bytes_before < bytes_max;
END $$;`;

/** Sets the webhook, or with a null `sealed` removes it. A new epoch is fed from the log's beginning. */
const setWebhook = `
CREATE FUNCTION ${SCHEMA}.set_webhook(
  ${LOG_PARAMETERS}, sealed text, connections_max int, kinds text[], drops_pending boolean,
  OUT had_webhook boolean, OUT discarded int
) ${INDEXED_PLPGSQL} AS $$
DECLARE
  head ${LOGS};
BEGIN
  ${LOCK_LOG}
  had_webhook := head.webhook IS NOT NULL;
  discarded := 0;
  IF drops_pending THEN ${deleting('discarded', 'true')} END IF;
  IF sealed IS NOT NULL THEN
    ${ALLOW_KINDS}
    IF NOT had_webhook THEN UPDATE ${LOGS} SET epoch = epoch + 1, fed_position = 0 WHERE key = log_key; END IF;
  END IF;
  UPDATE ${LOGS} SET webhook = sealed, connections = connections_max, last_error = NULL, last_error_at = NULL WHERE key = log_key;
END $$;`;

/** The next updates that need a job, numbered, and how far the log is fed once they have one. */
const unfedUpdates = `
CREATE FUNCTION ${SCHEMA}.unfed_updates(log_key uuid, wanted int)
RETURNS TABLE (tenant text, bot text, current_epoch int, connections_max int, up_to bigint, batch json) ${INDEXED_PLPGSQL} AS $$
DECLARE
  head ${LOGS};
BEGIN
  SELECT * INTO head FROM ${LOGS} WHERE key = log_key FOR UPDATE;
  IF head.webhook IS NULL THEN RETURN; END IF;
  PERFORM ${SCHEMA}.number_updates(head, head.fed_position, wanted, NULL);
  RETURN QUERY
    SELECT head.tenant_id, head.bot_id, head.epoch, head.connections,
           CASE WHEN count(*) < wanted THEN head.last_position ELSE max(position) END, coalesce(json_agg(next ORDER BY position), '[]')
    FROM (
      SELECT position, lane, traceparent FROM ${UPDATES} WHERE log = log_key AND position > head.fed_position ORDER BY position LIMIT wanted
    ) next;
END $$;`;

export const LOG_FUNCTIONS = [appendUpdates, numberUpdates, pollUpdates, setWebhook, unfedUpdates];
