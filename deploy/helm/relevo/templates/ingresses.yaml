{{- $services := include "relevo.services" . | fromYaml }}
{{- range $part, $ingress := .Values.ingress }}
{{- if $ingress.enabled }}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "relevo.metadata" (list $ $part) | nindent 2 }}
  {{- with $ingress.annotations }}
  annotations: {{ toJson . }}
  {{- end }}
spec:
  {{- with $ingress.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- with $ingress.tlsSecret }}
  tls:
    - secretName: {{ quote . }}
      hosts: [{{ required (printf "ingress.%s.tlsSecret needs a host" $part) $ingress.host | quote }}]
  {{- end }}
  rules:
    - http:
        paths:
          {{- range $name, $service := $services }}
          {{- $prefixes := ternary $service.prefixes list (eq $service.serves $part) }}
          {{- if and (eq $name "outbound-sender") (eq $part (include "relevo.mediaIngress" $)) }}
          {{- $prefixes = append $prefixes "/media" }}
          {{- end }}
          {{- range $prefixes }}
          - path: {{ . }}
            pathType: Prefix
            backend:
              service: { name: {{ include "relevo.name" (list $ $name) }}, port: { name: http } }
          {{- end }}
          {{- end }}
      {{- with $ingress.host }}
      host: {{ quote . }}
      {{- end }}
{{- end }}
{{- end }}
