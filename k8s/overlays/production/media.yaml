# Generated from deploy/helm/relevo by "npm run generate:manifests". Do not edit.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: relevo-media
  labels:
    app.kubernetes.io/component: media
    app.kubernetes.io/instance: relevo
    app.kubernetes.io/name: relevo
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/component: outbound-sender
      app.kubernetes.io/instance: relevo
      app.kubernetes.io/name: relevo
  policyTypes:
    - Ingress
  ingress:
    - ports:
        - port: 3000
