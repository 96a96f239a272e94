{{- if .Values.networkPolicy.enabled }}
{{- $policy := .Values.networkPolicy }}
{{- $own := dict "podSelector" (dict "matchLabels" (include "relevo.selector" (list . "") | fromYaml)) }}
{{- $services := include "relevo.services" . | fromYaml }}
{{- /* Closes every pod of the release, the trial's servers too, to all but its fellows. The others add to it. */}}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "relevo.metadata" (list . "internal") | nindent 2 }}
spec:
  podSelector: {{ toJson $own.podSelector }}
  policyTypes: [Ingress, Egress]
  ingress:
    - from: [{{ toJson $own }}]
  egress:
    - to: [{{ toJson $own }}]
    {{- /* To anywhere, since a node's own DNS cache is no pod. OpenShift's resolver listens on 5353. */}}
    - ports:
        - { port: 53, protocol: UDP }
        - { port: 53, protocol: TCP }
        - { port: 5353, protocol: UDP }
        - { port: 5353, protocol: TCP }
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "relevo.metadata" (list . "egress") | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{ toJson $own.podSelector.matchLabels }}
    matchExpressions:
      - { key: app.kubernetes.io/component, operator: In, values: {{ append (keys $services | sortAlpha) "backup" | toJson }} }
  policyTypes: [Egress]
  egress:
    - to:
        {{- /* Platforms and handlers can be at any public address. Link-local ones hold the cloud's credentials. */}}
        - ipBlock:
            cidr: 0.0.0.0/0
            except: [10.0.0.0/8, 100.64.0.0/10, 169.254.0.0/16, 172.16.0.0/12, 192.168.0.0/16]
        - ipBlock: { cidr: "2000::/3" }
        {{- range $policy.privateEgressTo }}
        - {{ toJson . }}
        {{- end }}
        {{- $allowed := list (get (include "relevo.settings" . | fromYaml) "RELEVO_EGRESS_ALLOW") }}
        {{- range $services }}
        {{- $allowed = append $allowed (include "relevo.settingText" (get (.settings | default dict) "RELEVO_EGRESS_ALLOW")) }}
        {{- end }}
        {{- range regexSplit "[\\s,]+" (join "," $allowed) -1 | compact | uniq }}
        - ipBlock: { cidr: "{{ . }}{{ if not (contains "/" .) }}/{{ ternary 128 32 (contains ":" .) }}{{ end }}" }
        {{- end }}
{{- range $part := list "webhooks" "api" }}
{{- $members := list }}
{{- range $name, $service := $services }}
{{- if eq $service.serves $part }}{{ $members = append $members $name }}{{ end }}
{{- end }}
{{- /* Webhooks may come by a Gateway or a tunnel that the chart knows nothing of. */}}
{{- $callers := list }}
{{- if eq $part "api" }}{{ $callers = $policy.apiFrom }}{{ end }}
{{- $isOpen := false }}
{{- if or (eq $part "webhooks") $.Values.ingress.api.enabled }}
{{- if kindIs "string" $policy.ingressControllerFrom }}
{{- $isOpen = true }}
{{- else }}
{{- $callers = concat $callers $policy.ingressControllerFrom | uniq }}
{{- end }}
{{- end }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "relevo.metadata" (list $ $part) | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{ toJson $own.podSelector.matchLabels }}
    matchExpressions:
      - { key: app.kubernetes.io/component, operator: In, values: {{ toJson $members }} }
  policyTypes: [Ingress]
  {{- /* A rule with no peers would admit everyone, so an empty list gives no rule. */}}
  ingress:
    {{- if $isOpen }}
    - { ports: [{ port: 3000 }] }
    {{- else if $callers }}
    - { ports: [{ port: 3000 }], from: {{ toJson $callers }} }
    {{- end }}
    {{- with $policy.metricsFrom }}
    - { ports: [{ port: 9464 }], from: {{ toJson . }} }
    {{- end }}
{{- end }}
{{- if eq (include "relevo.mediaIngress" .) "webhooks" }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "relevo.metadata" (list . "media") | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{ include "relevo.selector" (list . "outbound-sender") | fromYaml | toJson }}
  policyTypes: [Ingress]
  ingress:
    {{- if kindIs "string" $policy.ingressControllerFrom }}
    - { ports: [{ port: 3000 }] }
    {{- else if $policy.ingressControllerFrom }}
    - { ports: [{ port: 3000 }], from: {{ toJson $policy.ingressControllerFrom }} }
    {{- end }}
{{- end }}
{{- end }}
