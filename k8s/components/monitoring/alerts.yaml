# Generated from deploy/helm/relevo by "npm run generate:manifests". Do not edit.
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: relevo-alerts
  labels:
    app.kubernetes.io/component: alerts
    app.kubernetes.io/instance: relevo
    app.kubernetes.io/name: relevo
spec:
  groups:
    - name: relevo
      rules:
        - alert: RelevoStageDown
          expr: |-
            absent(relevo_lanes_ready{stage="router", namespace="relevo", relevo_release="relevo"}) or absent(relevo_lanes_ready{stage="outbound-sender", namespace="relevo", relevo_release="relevo"}) or absent(relevo_outbox_oldest_seconds{stage="dlq-inspector", namespace="relevo", relevo_release="relevo"}) or absent(relevo_upkeep_running{stage="tenant-config", namespace="relevo", relevo_release="relevo"}) or (
              max by (stage) (max_over_time(relevo_outbox_oldest_seconds{stage=~"ingest-.*", namespace="relevo", relevo_release="relevo"}[1d]))
              unless max by (stage) (relevo_outbox_oldest_seconds{namespace="relevo", relevo_release="relevo"})
            )
          for: 5m
          labels:
            severity: critical
          annotations:
            summary: No replica of {{ $labels.stage }} is running and reaching Postgres
            runbook_url: docs/runbook.md#relevostagedown
        - alert: RelevoWebhooksRefused
          expr: sum by (channel, reason) (rate(relevo_webhooks_refused_total{reason=~"unavailable|too_many", namespace="relevo", relevo_release="relevo"}[2m])) > 0
          for: 5m
          labels:
            severity: critical
          annotations:
            summary: "Webhooks from {{ $labels.channel }} are not being stored: {{ $labels.reason }}"
            runbook_url: docs/runbook.md#relevowebhooksrefused
        - alert: RelevoSpoolWaiting
          expr: max by (stage) (relevo_outbox_oldest_seconds{namespace="relevo", relevo_release="relevo"}) > 60
          for: 5m
          labels:
            severity: critical
          annotations:
            summary: "{{ $labels.stage }} has been unable to hand messages to RabbitMQ for {{ $value | humanizeDuration }}"
            runbook_url: docs/runbook.md#relevospoolwaiting
        - alert: RelevoQueueLong
          expr: max by (exchange) (relevo_queue_messages{namespace="relevo", relevo_release="relevo"}) > 1000
          for: 5m
          labels:
            severity: warning
          annotations:
            summary: "{{ $value | humanize }} messages wait in RabbitMQ behind {{ $labels.exchange }}"
            runbook_url: docs/runbook.md#relevoqueuelong
        - alert: RelevoBacklogLarge
          expr: max by (stage, tenant_id) (relevo_backlog_jobs{namespace="relevo", relevo_release="relevo"}) > 10000
          for: 5m
          labels:
            severity: warning
          annotations:
            summary: "{{ $labels.tenant_id }} has {{ $value | humanize }} jobs waiting in {{ $labels.stage }}"
            runbook_url: docs/runbook.md#relevobackloglarge
        - alert: RelevoBacklogOld
          expr: max by (stage, tenant_id) (relevo_backlog_oldest_seconds{namespace="relevo", relevo_release="relevo"}) > 300
          for: 5m
          labels:
            severity: warning
          annotations:
            summary: A job of {{ $labels.tenant_id }} has waited {{ $value | humanizeDuration }} in {{ $labels.stage }}
            runbook_url: docs/runbook.md#relevobacklogold
        - alert: RelevoHandlerErrors
          expr: sum by (tenant_id) (rate(relevo_events_handled_total{outcome=~"retry|dead", namespace="relevo", relevo_release="relevo"}[5m])) / sum by (tenant_id) (rate(relevo_events_handled_total{namespace="relevo", relevo_release="relevo"}[5m])) > 0.05
          for: 5m
          labels:
            severity: warning
          annotations:
            summary: "{{ $value | humanizePercentage }} of the attempts to handle events of {{ $labels.tenant_id }} fail"
            runbook_url: docs/runbook.md#relevohandlererrors
        - alert: RelevoSendErrors
          expr: sum by (tenant_id, channel) (rate(relevo_platform_requests_total{outcome!="sent", namespace="relevo", relevo_release="relevo"}[5m])) / sum by (tenant_id, channel) (rate(relevo_platform_requests_total{namespace="relevo", relevo_release="relevo"}[5m])) > 0.05
          for: 5m
          labels:
            severity: warning
          annotations:
            summary: "{{ $value | humanizePercentage }} of the sends of {{ $labels.tenant_id }} to {{ $labels.channel }} fail"
            runbook_url: docs/runbook.md#relevosenderrors
        - alert: RelevoRepliesSlow
          expr: histogram_quantile(0.95, sum by (tenant_id, le) (rate(relevo_reply_delay_seconds_bucket{namespace="relevo", relevo_release="relevo"}[5m]))) > 5
          for: 5m
          labels:
            severity: warning
          annotations:
            summary: One in twenty replies of {{ $labels.tenant_id }} takes over {{ $value | humanizeDuration }}
            runbook_url: docs/runbook.md#relevorepliesslow
        - alert: RelevoDeadLetters
          expr: max by (tenant_id) (relevo_dead_letters_open{namespace="relevo", relevo_release="relevo"}) > 0
          for: 5m
          labels:
            severity: warning
          annotations:
            summary: '{{ $value | humanize }} dead letters of {{ or $labels.tenant_id "no tenant" }} are open'
            runbook_url: docs/runbook.md#relevodeadletters
        - alert: RelevoBotSuspended
          expr: max by (tenant_id, gate, reason) (relevo_bot_suspended{namespace="relevo", relevo_release="relevo"}) > 0
          for: 5m
          labels:
            severity: critical
          annotations:
            summary: "The platform refuses {{ $labels.gate }} of {{ $labels.tenant_id }}: {{ $labels.reason }}"
            runbook_url: docs/runbook.md#relevobotsuspended
        - alert: RelevoUpdatesNotTaken
          expr: |-
            sum by (tenant_id) (
              increase(relevo_drop_in_updates_total{outcome="stored", namespace="relevo", relevo_release="relevo"}[10m]) > 0
              or (last_over_time(relevo_drop_in_updates_total{outcome="stored", namespace="relevo", relevo_release="relevo"}[10m]) unless relevo_drop_in_updates_total{outcome="stored", namespace="relevo", relevo_release="relevo"} offset 10m)
            ) unless sum by (tenant_id) (
              increase(relevo_drop_in_updates_total{outcome!="stored", namespace="relevo", relevo_release="relevo"}[10m]) > 0
              or (last_over_time(relevo_drop_in_updates_total{outcome!="stored", namespace="relevo", relevo_release="relevo"}[10m]) unless relevo_drop_in_updates_total{outcome!="stored", namespace="relevo", relevo_release="relevo"} offset 10m)
            )
          for: 5m
          labels:
            severity: warning
          annotations:
            summary: Updates arrive for a drop-in bot of {{ $labels.tenant_id }}, and none is taken
            runbook_url: docs/runbook.md#relevoupdatesnottaken
        - alert: RelevoPollingFailing
          expr: max by (tenant_id, bot_id, reason) (relevo_polling_failing{namespace="relevo", relevo_release="relevo"}) > 0
          for: 5m
          labels:
            severity: critical
          annotations:
            summary: "{{ $labels.bot_id }} cannot poll Telegram: {{ $labels.reason }}"
            runbook_url: docs/runbook.md#relevopollingfailing
        - alert: RelevoGatewayDown
          expr: sum by (tenant_id, bot_id) (relevo_gateway_shards{state!="connected", namespace="relevo", relevo_release="relevo"}) > 0
          for: 5m
          labels:
            severity: critical
          annotations:
            summary: "{{ $value | humanize }} Gateway shards of {{ $labels.bot_id }} are not receiving"
            runbook_url: docs/runbook.md#relevogatewaydown
        - alert: RelevoGatewayGap
          expr: |-
            sum by (tenant_id, bot_id) (increase(relevo_gateway_gaps_total{namespace="relevo", relevo_release="relevo"}[30m])) > 0 or sum by (tenant_id, bot_id) (
              relevo_gateway_gaps_total{namespace="relevo", relevo_release="relevo"} unless relevo_gateway_gaps_total{namespace="relevo", relevo_release="relevo"} offset 30m
            ) > 0
          labels:
            severity: warning
          annotations:
            summary: A Gateway session of {{ $labels.bot_id }} could not be resumed, so messages may be missing
            runbook_url: docs/runbook.md#relevogatewaygap
        - alert: RelevoUpkeepFailing
          expr: max by (tenant_id, chore, reason) (relevo_upkeep_troubles{namespace="relevo", relevo_release="relevo"}) > 0
          for: 5m
          labels:
            severity: warning
          annotations:
            summary: "Upkeep for {{ $labels.tenant_id }} has found trouble: {{ $labels.chore }}, {{ $labels.reason }}"
            runbook_url: docs/runbook.md#relevoupkeepfailing
        - alert: RelevoQuotaNearlyUsed
          expr: max by (tenant_id, direction, period) (relevo_quota_used_ratio{namespace="relevo", relevo_release="relevo"}) >= 0.8 < 1
          labels:
            severity: warning
          annotations:
            summary: "{{ $labels.tenant_id }} has used {{ $value | humanizePercentage }} of its {{ $labels.direction }} quota for the {{ $labels.period }}"
            runbook_url: docs/runbook.md#relevoquotanearlyused
        - alert: RelevoQuotaExhausted
          expr: max by (tenant_id, direction, period) (relevo_quota_used_ratio{namespace="relevo", relevo_release="relevo"}) >= 1
          labels:
            severity: warning
          annotations:
            summary: "{{ $labels.tenant_id }} has used up its {{ $labels.direction }} quota for the {{ $labels.period }}"
            runbook_url: docs/runbook.md#relevoquotaexhausted
