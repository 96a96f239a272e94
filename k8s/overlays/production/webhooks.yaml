# Generated from deploy/helm/relevo by "npm run generate:manifests". Do not edit.
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: relevo-webhooks
  labels:
    app.kubernetes.io/component: webhooks
    app.kubernetes.io/instance: relevo
    app.kubernetes.io/name: relevo
spec:
  tls:
    - secretName: relevo-tls
      hosts:
        - bots.example.com
  rules:
    - http:
        paths:
          - path: /webhooks/discord
            pathType: Prefix
            backend:
              service:
                name: relevo-ingest-discord
                port:
                  name: http
          - path: /webhooks/telegram
            pathType: Prefix
            backend:
              service:
                name: relevo-ingest-telegram
                port:
                  name: http
          - path: /webhooks/whatsapp
            pathType: Prefix
            backend:
              service:
                name: relevo-ingest-whatsapp
                port:
                  name: http
          - path: /media
            pathType: Prefix
            backend:
              service:
                name: relevo-outbound-sender
                port:
                  name: http
      host: bots.example.com
