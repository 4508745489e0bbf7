apiVersion: v1
kind: Secret
metadata:
  name: {{ .Release.Name }}
stringData:
  password: {{ .Values.password | quote }}
  # New with every revision. That alone is no reason for one.
  session-key: {{ randAlphaNum 32 | quote }}
