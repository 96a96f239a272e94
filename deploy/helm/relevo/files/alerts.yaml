{{- /* The one source of the alerts: the chart's PrometheusRule and deploy/prometheus/alerts.yml are made from it. */ -}}
{{- $alerts := .Values.alerts -}}
{{- $all := ternary "" (printf "{%s}" .selector) (empty .selector) -}}
{{- $and := ternary "" (printf ", %s" .selector) (empty .selector) -}}
{{- $tenant := "{{ $labels.tenant_id }}" -}}
{{- $stage := "{{ $labels.stage }}" -}}
{{- $gate := "{{ $labels.gate }}" -}}
{{- $bot := "{{ $labels.bot_id }}" -}}
{{- $reason := "{{ $labels.reason }}" -}}
{{- $quota := "{{ $labels.direction }} quota for the {{ $labels.period }}" -}}
{{- $count := "{{ $value | humanize }}" -}}
{{- $duration := "{{ $value | humanizeDuration }}" -}}
{{- $share := "{{ $value | humanizePercentage }}" -}}
groups:
  - name: relevo
    rules:
      - alert: RelevoStageDown
        expr: >-
          absent(relevo_lanes_ready{stage="router"{{ $and }}})
          or absent(relevo_lanes_ready{stage="outbound-sender"{{ $and }}})
          or absent(relevo_outbox_oldest_seconds{stage="dlq-inspector"{{ $and }}})
          or absent(relevo_upkeep_running{stage="tenant-config"{{ $and }}})
          or (
            max by (stage) (max_over_time(relevo_outbox_oldest_seconds{stage=~"ingest-.*"{{ $and }}}[1d]))
            unless max by (stage) (relevo_outbox_oldest_seconds{{ $all }})
          )
        for: {{ $alerts.for }}
        labels: { severity: critical }
        annotations:
          summary: 'No replica of {{ $stage }} is running and reaching Postgres'
          runbook_url: '{{ $alerts.runbookUrl }}#relevostagedown'

      - alert: RelevoWebhooksRefused
        expr: sum by (channel, reason) (rate(relevo_webhooks_refused_total{reason=~"unavailable|too_many"{{ $and }}}[2m])) > 0
        for: {{ $alerts.for }}
        labels: { severity: critical }
        annotations:
          summary: 'Webhooks from {{ "{{ $labels.channel }}" }} are not being stored: {{ $reason }}'
          runbook_url: '{{ $alerts.runbookUrl }}#relevowebhooksrefused'

      - alert: RelevoSpoolWaiting
        expr: max by (stage) (relevo_outbox_oldest_seconds{{ $all }}) > {{ $alerts.spoolSeconds }}
        for: {{ $alerts.for }}
        labels: { severity: critical }
        annotations:
          summary: '{{ $stage }} has been unable to hand messages to RabbitMQ for {{ $duration }}'
          runbook_url: '{{ $alerts.runbookUrl }}#relevospoolwaiting'

      - alert: RelevoQueueLong
        expr: max by (exchange) (relevo_queue_messages{{ $all }}) > {{ $alerts.queueMessages }}
        for: {{ $alerts.for }}
        labels: { severity: warning }
        annotations:
          summary: '{{ $count }} messages wait in RabbitMQ behind {{ "{{ $labels.exchange }}" }}'
          runbook_url: '{{ $alerts.runbookUrl }}#relevoqueuelong'

      - alert: RelevoBacklogLarge
        expr: max by (stage, tenant_id) (relevo_backlog_jobs{{ $all }}) > {{ $alerts.backlogJobs }}
        for: {{ $alerts.for }}
        labels: { severity: warning }
        annotations:
          summary: '{{ $tenant }} has {{ $count }} jobs waiting in {{ $stage }}'
          runbook_url: '{{ $alerts.runbookUrl }}#relevobackloglarge'

      - alert: RelevoBacklogOld
        expr: max by (stage, tenant_id) (relevo_backlog_oldest_seconds{{ $all }}) > {{ $alerts.oldestSeconds }}
        for: {{ $alerts.for }}
        labels: { severity: warning }
        annotations:
          summary: 'A job of {{ $tenant }} has waited {{ $duration }} in {{ $stage }}'
          runbook_url: '{{ $alerts.runbookUrl }}#relevobacklogold'

      - alert: RelevoHandlerErrors
        expr: >-
          sum by (tenant_id) (rate(relevo_events_handled_total{outcome=~"retry|dead"{{ $and }}}[5m]))
          / sum by (tenant_id) (rate(relevo_events_handled_total{{ $all }}[5m])) > {{ $alerts.errorRatio }}
        for: {{ $alerts.for }}
        labels: { severity: warning }
        annotations:
          summary: '{{ $share }} of the attempts to handle events of {{ $tenant }} fail'
          runbook_url: '{{ $alerts.runbookUrl }}#relevohandlererrors'

      - alert: RelevoSendErrors
        expr: >-
          sum by (tenant_id, channel) (rate(relevo_platform_requests_total{outcome!="sent"{{ $and }}}[5m]))
          / sum by (tenant_id, channel) (rate(relevo_platform_requests_total{{ $all }}[5m])) > {{ $alerts.errorRatio }}
        for: {{ $alerts.for }}
        labels: { severity: warning }
        annotations:
          summary: '{{ $share }} of the sends of {{ $tenant }} to {{ "{{ $labels.channel }}" }} fail'
          runbook_url: '{{ $alerts.runbookUrl }}#relevosenderrors'

      - alert: RelevoRepliesSlow
        expr: >-
          histogram_quantile(0.95, sum by (tenant_id, le) (rate(relevo_reply_delay_seconds_bucket{{ $all }}[5m])))
          > {{ $alerts.p95Seconds }}
        for: {{ $alerts.for }}
        labels: { severity: warning }
        annotations:
          summary: 'One in twenty replies of {{ $tenant }} takes over {{ $duration }}'
          runbook_url: '{{ $alerts.runbookUrl }}#relevorepliesslow'

      - alert: RelevoDeadLetters
        expr: max by (tenant_id) (relevo_dead_letters_open{{ $all }}) > {{ $alerts.deadLetters }}
        for: {{ $alerts.for }}
        labels: { severity: warning }
        annotations:
          summary: '{{ $count }} dead letters of {{ "{{ or $labels.tenant_id \"no tenant\" }}" }} are open'
          runbook_url: '{{ $alerts.runbookUrl }}#relevodeadletters'

      - alert: RelevoBotSuspended
        expr: max by (tenant_id, gate, reason) (relevo_bot_suspended{{ $all }}) > 0
        for: {{ $alerts.for }}
        labels: { severity: critical }
        annotations:
          summary: 'The platform refuses {{ $gate }} of {{ $tenant }}: {{ $reason }}'
          runbook_url: '{{ $alerts.runbookUrl }}#relevobotsuspended'

      {{- /* A counter starts at its first count, which increase() misses, so a new series counts as a rise. */}}
      {{- $stored := printf "relevo_drop_in_updates_total{outcome=\"stored\"%s}" $and }}
      {{- $gone := printf "relevo_drop_in_updates_total{outcome!=\"stored\"%s}" $and }}

      - alert: RelevoUpdatesNotTaken
        expr: >-
          sum by (tenant_id) (
            increase({{ $stored }}[10m]) > 0
            or (last_over_time({{ $stored }}[10m]) unless {{ $stored }} offset 10m)
          ) unless sum by (tenant_id) (
            increase({{ $gone }}[10m]) > 0
            or (last_over_time({{ $gone }}[10m]) unless {{ $gone }} offset 10m)
          )
        for: {{ $alerts.for }}
        labels: { severity: warning }
        annotations:
          summary: 'Updates arrive for a drop-in bot of {{ $tenant }}, and none is taken'
          runbook_url: '{{ $alerts.runbookUrl }}#relevoupdatesnottaken'

      - alert: RelevoPollingFailing
        expr: max by (tenant_id, bot_id, reason) (relevo_polling_failing{{ $all }}) > 0
        for: {{ $alerts.for }}
        labels: { severity: critical }
        annotations:
          summary: '{{ $bot }} cannot poll Telegram: {{ $reason }}'
          runbook_url: '{{ $alerts.runbookUrl }}#relevopollingfailing'

      - alert: RelevoGatewayDown
        expr: sum by (tenant_id, bot_id) (relevo_gateway_shards{state!="connected"{{ $and }}}) > 0
        for: {{ $alerts.for }}
        labels: { severity: critical }
        annotations:
          summary: '{{ $count }} Gateway shards of {{ $bot }} are not receiving'
          runbook_url: '{{ $alerts.runbookUrl }}#relevogatewaydown'

      - alert: RelevoGatewayGap
        expr: >-
          sum by (tenant_id, bot_id) (increase(relevo_gateway_gaps_total{{ $all }}[30m])) > 0
          or sum by (tenant_id, bot_id) (
            relevo_gateway_gaps_total{{ $all }} unless relevo_gateway_gaps_total{{ $all }} offset 30m
          ) > 0
        labels: { severity: warning }
        annotations:
          summary: 'A Gateway session of {{ $bot }} could not be resumed, so messages may be missing'
          runbook_url: '{{ $alerts.runbookUrl }}#relevogatewaygap'

      - alert: RelevoUpkeepFailing
        expr: max by (tenant_id, chore, reason) (relevo_upkeep_troubles{{ $all }}) > 0
        for: {{ $alerts.for }}
        labels: { severity: warning }
        annotations:
          summary: 'Upkeep for {{ $tenant }} has found trouble: {{ "{{ $labels.chore }}" }}, {{ $reason }}'
          runbook_url: '{{ $alerts.runbookUrl }}#relevoupkeepfailing'

      - alert: RelevoQuotaNearlyUsed
        expr: max by (tenant_id, direction, period) (relevo_quota_used_ratio{{ $all }}) >= 0.8 < 1
        labels: { severity: warning }
        annotations:
          summary: '{{ $tenant }} has used {{ $share }} of its {{ $quota }}'
          runbook_url: '{{ $alerts.runbookUrl }}#relevoquotanearlyused'

      - alert: RelevoQuotaExhausted
        expr: max by (tenant_id, direction, period) (relevo_quota_used_ratio{{ $all }}) >= 1
        labels: { severity: warning }
        annotations:
          summary: '{{ $tenant }} has used up its {{ $quota }}'
          runbook_url: '{{ $alerts.runbookUrl }}#relevoquotaexhausted'
