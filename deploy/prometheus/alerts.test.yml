# Run with: promtool test rules deploy/prometheus/alerts.test.yml
# Each case has a series that must fire its alert, but not at once, and one beside it that must not.
rule_files: [alerts.yml]
tests:
  - name: a stage that reports nothing
    interval: 1m
    input_series:
      - series: 'relevo_lanes_ready{stage="router"}'
        values: '0+0x10'
      - series: 'relevo_outbox_oldest_seconds{stage="ingest-telegram"}'
        values: '0+0x10'
      - series: 'relevo_outbox_oldest_seconds{stage="ingest-discord"}'
        values: '0 0 stale'
    alert_rule_test:
      - { alertname: RelevoStageDown, eval_time: 4m, exp_alerts: [] }
      - alertname: RelevoStageDown
        eval_time: 10m
        exp_alerts:
          - exp_labels: { severity: critical, stage: outbound-sender }
            exp_annotations:
              summary: 'No replica of outbound-sender is running and reaching Postgres'
              runbook_url: docs/runbook.md#relevostagedown
          - exp_labels: { severity: critical, stage: dlq-inspector }
            exp_annotations:
              summary: 'No replica of dlq-inspector is running and reaching Postgres'
              runbook_url: docs/runbook.md#relevostagedown
          - exp_labels: { severity: critical, stage: tenant-config }
            exp_annotations:
              summary: 'No replica of tenant-config is running and reaching Postgres'
              runbook_url: docs/runbook.md#relevostagedown
          - exp_labels: { severity: critical, stage: ingest-discord }
            exp_annotations:
              summary: 'No replica of ingest-discord is running and reaching Postgres'
              runbook_url: docs/runbook.md#relevostagedown

  - name: webhooks that cannot be stored, but not forged ones
    interval: 1m
    input_series:
      - series: 'relevo_webhooks_refused_total{channel="telegram", reason="unavailable"}'
        values: '0+5x10'
      - series: 'relevo_webhooks_refused_total{channel="discord", reason="unauthorized"}'
        values: '0+500x10'
    alert_rule_test:
      - { alertname: RelevoWebhooksRefused, eval_time: 4m, exp_alerts: [] }
      - alertname: RelevoWebhooksRefused
        eval_time: 10m
        exp_alerts:
          - exp_labels: { severity: critical, channel: telegram, reason: unavailable }
            exp_annotations:
              summary: 'Webhooks from telegram are not being stored: unavailable'
              runbook_url: docs/runbook.md#relevowebhooksrefused

  - name: a spool that does not drain
    interval: 1m
    input_series:
      - series: 'relevo_outbox_oldest_seconds{stage="ingest-telegram"}'
        values: '90+0x10'
      - series: 'relevo_outbox_oldest_seconds{stage="router"}'
        values: '1+0x10'
    alert_rule_test:
      - { alertname: RelevoSpoolWaiting, eval_time: 4m, exp_alerts: [] }
      - alertname: RelevoSpoolWaiting
        eval_time: 10m
        exp_alerts:
          - exp_labels: { severity: critical, stage: ingest-telegram }
            exp_annotations:
              summary: 'ingest-telegram has been unable to hand messages to RabbitMQ for 1m 30s'
              runbook_url: docs/runbook.md#relevospoolwaiting

  - name: a long queue in the broker
    interval: 1m
    input_series:
      - series: 'relevo_queue_messages{exchange="relevo.events"}'
        values: '2000+0x10'
      - series: 'relevo_queue_messages{exchange="relevo.dead"}'
        values: '3+0x10'
    alert_rule_test:
      - { alertname: RelevoQueueLong, eval_time: 4m, exp_alerts: [] }
      - alertname: RelevoQueueLong
        eval_time: 10m
        exp_alerts:
          - exp_labels: { severity: warning, exchange: relevo.events }
            exp_annotations:
              summary: '2k messages wait in RabbitMQ behind relevo.events'
              runbook_url: docs/runbook.md#relevoqueuelong

  - name: a large backlog, which replicas do not count twice
    interval: 1m
    input_series:
      - series: 'relevo_backlog_jobs{stage="router", tenant_id="acme"}'
        values: '20000+0x10'
      - series: 'relevo_backlog_jobs{stage="router", tenant_id="globex", instance="a"}'
        values: '6000+0x10'
      - series: 'relevo_backlog_jobs{stage="router", tenant_id="globex", instance="b"}'
        values: '6000+0x10'
    alert_rule_test:
      - { alertname: RelevoBacklogLarge, eval_time: 4m, exp_alerts: [] }
      - alertname: RelevoBacklogLarge
        eval_time: 10m
        exp_alerts:
          - exp_labels: { severity: warning, stage: router, tenant_id: acme }
            exp_annotations:
              summary: 'acme has 20k jobs waiting in router'
              runbook_url: docs/runbook.md#relevobackloglarge

  - name: an old job
    interval: 1m
    input_series:
      - series: 'relevo_backlog_oldest_seconds{stage="router", tenant_id="acme"}'
        values: '600+0x10'
      - series: 'relevo_backlog_oldest_seconds{stage="router", tenant_id="globex"}'
        values: '20+0x10'
    alert_rule_test:
      - { alertname: RelevoBacklogOld, eval_time: 4m, exp_alerts: [] }
      - alertname: RelevoBacklogOld
        eval_time: 10m
        exp_alerts:
          - exp_labels: { severity: warning, stage: router, tenant_id: acme }
            exp_annotations:
              summary: 'A job of acme has waited 10m 0s in router'
              runbook_url: docs/runbook.md#relevobacklogold

  - name: a failing handler
    interval: 1m
    input_series:
      - series: 'relevo_events_handled_total{tenant_id="acme", outcome="handled"}'
        values: '0+80x10'
      - series: 'relevo_events_handled_total{tenant_id="acme", outcome="retry"}'
        values: '0+20x10'
      - series: 'relevo_events_handled_total{tenant_id="globex", outcome="handled"}'
        values: '0+99x10'
      - series: 'relevo_events_handled_total{tenant_id="globex", outcome="dead"}'
        values: '0+1x10'
    alert_rule_test:
      - { alertname: RelevoHandlerErrors, eval_time: 4m, exp_alerts: [] }
      - alertname: RelevoHandlerErrors
        eval_time: 10m
        exp_alerts:
          - exp_labels: { severity: warning, tenant_id: acme }
            exp_annotations:
              summary: '20% of the attempts to handle events of acme fail'
              runbook_url: docs/runbook.md#relevohandlererrors

  - name: a storm of 429s
    interval: 1m
    input_series:
      - series: 'relevo_platform_requests_total{tenant_id="acme", channel="telegram", outcome="sent"}'
        values: '0+50x10'
      - series: 'relevo_platform_requests_total{tenant_id="acme", channel="telegram", outcome="throttled"}'
        values: '0+50x10'
      - series: 'relevo_platform_requests_total{tenant_id="globex", channel="telegram", outcome="sent"}'
        values: '0+99x10'
      - series: 'relevo_platform_requests_total{tenant_id="globex", channel="telegram", outcome="rejected"}'
        values: '0+1x10'
    alert_rule_test:
      - { alertname: RelevoSendErrors, eval_time: 4m, exp_alerts: [] }
      - alertname: RelevoSendErrors
        eval_time: 10m
        exp_alerts:
          - exp_labels: { severity: warning, tenant_id: acme, channel: telegram }
            exp_annotations:
              summary: '50% of the sends of acme to telegram fail'
              runbook_url: docs/runbook.md#relevosenderrors

  - name: slow replies
    interval: 1m
    input_series:
      - series: 'relevo_reply_delay_seconds_bucket{tenant_id="acme", le="5"}'
        values: '0+50x10'
      - series: 'relevo_reply_delay_seconds_bucket{tenant_id="acme", le="10"}'
        values: '0+100x10'
      - series: 'relevo_reply_delay_seconds_bucket{tenant_id="acme", le="+Inf"}'
        values: '0+100x10'
      - series: 'relevo_reply_delay_seconds_bucket{tenant_id="globex", le="5"}'
        values: '0+99x10'
      - series: 'relevo_reply_delay_seconds_bucket{tenant_id="globex", le="+Inf"}'
        values: '0+100x10'
    alert_rule_test:
      - { alertname: RelevoRepliesSlow, eval_time: 4m, exp_alerts: [] }
      - alertname: RelevoRepliesSlow
        eval_time: 10m
        exp_alerts:
          - exp_labels: { severity: warning, tenant_id: acme }
            exp_annotations:
              summary: 'One in twenty replies of acme takes over 9.5s'
              runbook_url: docs/runbook.md#relevorepliesslow

  - name: dead letters
    interval: 1m
    input_series:
      - series: 'relevo_dead_letters_open{tenant_id="acme"}'
        values: '2+0x10'
      - series: 'relevo_dead_letters_open{tenant_id="globex"}'
        values: '3 3 0+0x8'
    alert_rule_test:
      - { alertname: RelevoDeadLetters, eval_time: 4m, exp_alerts: [] }
      - alertname: RelevoDeadLetters
        eval_time: 10m
        exp_alerts:
          - exp_labels: { severity: warning, tenant_id: acme }
            exp_annotations:
              summary: '2 dead letters of acme are open'
              runbook_url: docs/runbook.md#relevodeadletters

  - name: a revoked token
    interval: 1m
    input_series:
      - series: 'relevo_bot_suspended{tenant_id="acme", gate="acme-bot/", reason="invalid_token"}'
        values: '1+0x10'
      - series: 'relevo_bot_suspended{tenant_id="globex", gate="globex-bot/", reason="invalid_token"}'
        values: '1 1 stale'
    alert_rule_test:
      - { alertname: RelevoBotSuspended, eval_time: 4m, exp_alerts: [] }
      - alertname: RelevoBotSuspended
        eval_time: 10m
        exp_alerts:
          - exp_labels: { severity: critical, tenant_id: acme, gate: acme-bot/, reason: invalid_token }
            exp_annotations:
              summary: 'The platform refuses acme-bot/ of acme: invalid_token'
              runbook_url: docs/runbook.md#relevobotsuspended

  - name: drop-in bots that stop, never start, or take their first update from another replica
    interval: 1m
    input_series:
      - series: 'relevo_drop_in_updates_total{tenant_id="stops", outcome="stored", pod="a"}'
        values: '1+1x50'
      - series: 'relevo_drop_in_updates_total{tenant_id="stops", outcome="taken", pod="a"}'
        values: '1+1x15 16+0x34'
      - series: 'relevo_drop_in_updates_total{tenant_id="absent", outcome="stored", pod="a"}'
        values: '_x31 1+0x19'
      - series: 'relevo_drop_in_updates_total{tenant_id="quiet", outcome="stored", pod="a"}'
        values: '1+0x29 2+0x20'
      - series: 'relevo_drop_in_updates_total{tenant_id="quiet", outcome="taken", pod="a"}'
        values: '1+0x50'
      - series: 'relevo_drop_in_updates_total{tenant_id="quiet", outcome="taken", pod="b"}'
        values: '_x30 1 stale'
    alert_rule_test:
      - { alertname: RelevoUpdatesNotTaken, eval_time: 20m, exp_alerts: [] }
      - alertname: RelevoUpdatesNotTaken
        eval_time: 38m
        exp_alerts:
          - exp_labels: { severity: warning, tenant_id: absent }
            exp_annotations:
              summary: 'Updates arrive for a drop-in bot of absent, and none is taken'
              runbook_url: docs/runbook.md#relevoupdatesnottaken
          - exp_labels: { severity: warning, tenant_id: stops }
            exp_annotations:
              summary: 'Updates arrive for a drop-in bot of stops, and none is taken'
              runbook_url: docs/runbook.md#relevoupdatesnottaken

  - name: a polled bot whose token is refused, and one that fails once
    interval: 1m
    input_series:
      - series: 'relevo_polling_failing{tenant_id="acme", bot_id="acme-bot", reason="invalid_token"}'
        values: '1+0x10'
      - series: 'relevo_polling_failing{tenant_id="globex", bot_id="globex-bot", reason="failing"}'
        values: '1 stale'
    alert_rule_test:
      - { alertname: RelevoPollingFailing, eval_time: 4m, exp_alerts: [] }
      - alertname: RelevoPollingFailing
        eval_time: 10m
        exp_alerts:
          - exp_labels: { severity: critical, tenant_id: acme, bot_id: acme-bot, reason: invalid_token }
            exp_annotations:
              summary: 'acme-bot cannot poll Telegram: invalid_token'
              runbook_url: docs/runbook.md#relevopollingfailing

  - name: a Gateway that stays away, and one that is back at once
    interval: 1m
    input_series:
      - series: 'relevo_gateway_shards{tenant_id="acme", bot_id="acme-bot", state="halted"}'
        values: '2+0x10'
      - series: 'relevo_gateway_shards{tenant_id="globex", bot_id="globex-bot", state="connecting"}'
        values: '1 stale'
      - series: 'relevo_gateway_shards{tenant_id="globex", bot_id="globex-bot", state="connected"}'
        values: '_ 1+0x9'
    alert_rule_test:
      - { alertname: RelevoGatewayDown, eval_time: 4m, exp_alerts: [] }
      - alertname: RelevoGatewayDown
        eval_time: 10m
        exp_alerts:
          - exp_labels: { severity: critical, tenant_id: acme, bot_id: acme-bot }
            exp_annotations:
              summary: '2 Gateway shards of acme-bot are not receiving'
              runbook_url: docs/runbook.md#relevogatewaydown

  - name: a first gap, which starts its counter at one
    interval: 1m
    input_series:
      - series: 'relevo_gateway_gaps_total{tenant_id="acme", bot_id="acme-bot"}'
        values: '_x5 1+0x60'
    alert_rule_test:
      - alertname: RelevoGatewayGap
        eval_time: 10m
        exp_alerts:
          - exp_labels: { severity: warning, tenant_id: acme, bot_id: acme-bot }
            exp_annotations:
              summary: 'A Gateway session of acme-bot could not be resumed, so messages may be missing'
              runbook_url: docs/runbook.md#relevogatewaygap
      - { alertname: RelevoGatewayGap, eval_time: 60m, exp_alerts: [] }

  - name: a webhook that someone replaced
    interval: 1m
    input_series:
      - series: 'relevo_upkeep_troubles{tenant_id="acme", chore="webhook", reason="replaced"}'
        values: '1+0x10'
    alert_rule_test:
      - { alertname: RelevoUpkeepFailing, eval_time: 4m, exp_alerts: [] }
      - alertname: RelevoUpkeepFailing
        eval_time: 10m
        exp_alerts:
          - exp_labels: { severity: warning, tenant_id: acme, chore: webhook, reason: replaced }
            exp_annotations:
              summary: 'Upkeep for acme has found trouble: webhook, replaced'
              runbook_url: docs/runbook.md#relevoupkeepfailing

  - name: a quota that fills, and a new day
    interval: 1m
    input_series:
      - series: 'relevo_quota_used_ratio{tenant_id="acme", direction="outbound", period="day"}'
        values: '0.79 0.8 1 0'
    alert_rule_test:
      - { alertname: RelevoQuotaNearlyUsed, eval_time: 0m, exp_alerts: [] }
      - alertname: RelevoQuotaNearlyUsed
        eval_time: 1m
        exp_alerts:
          - exp_labels: { severity: warning, tenant_id: acme, direction: outbound, period: day }
            exp_annotations:
              summary: 'acme has used 80% of its outbound quota for the day'
              runbook_url: docs/runbook.md#relevoquotanearlyused
      - { alertname: RelevoQuotaNearlyUsed, eval_time: 2m, exp_alerts: [] }
      - alertname: RelevoQuotaExhausted
        eval_time: 2m
        exp_alerts:
          - exp_labels: { severity: warning, tenant_id: acme, direction: outbound, period: day }
            exp_annotations:
              summary: 'acme has used up its outbound quota for the day'
              runbook_url: docs/runbook.md#relevoquotaexhausted
      - { alertname: RelevoQuotaExhausted, eval_time: 3m, exp_alerts: [] }
