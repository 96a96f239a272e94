# Generated from deploy/helm/relevo by "npm run generate:manifests". Do not edit.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: relevo
resources:
  - namespace.yaml
  - api.yaml
  - dlq-inspector.yaml
  - egress.yaml
  - ingest-discord.yaml
  - ingest-telegram.yaml
  - ingest-whatsapp.yaml
  - internal.yaml
  - outbound-sender.yaml
  - pods.yaml
  - router.yaml
  - scripts.yaml
  - tenant-config.yaml
  - webhooks.yaml
configMapGenerator:
  - name: relevo-settings
    options:
      labels:
        app.kubernetes.io/component: settings
        app.kubernetes.io/instance: relevo
        app.kubernetes.io/name: relevo
    literals:
      - HOST=0.0.0.0
      - METRICS_PORT=9464
      - PORT=3000
      - RELEVO_MEDIA_URL=http://relevo-outbound-sender.relevo.svc:3000
