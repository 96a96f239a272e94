#!/bin/sh
# Adds to .env each secret of docker-compose.yml that it lacks. It changes none: stored data depends on them.
set -eu
cd "$(dirname "$0")/../.."
umask 077
touch .env
chmod 600 .env
# A last line without its end would swallow the first one added.
[ -z "$(tail -c 1 .env)" ] || echo >>.env

add() {
  # In any form that Compose reads, for a later line would win.
  grep -Eq "^[[:space:]]*(export[[:space:]]+)?$1[[:space:]]*[=:][[:space:]]*[^[:space:]]" .env || echo "$1=$2" >>.env
}

for name in RABBITMQ_PASSWORD POSTGRES_PASSWORD VALKEY_PASSWORD GRAFANA_PASSWORD RELEVO_ADMIN_TOKEN; do
  add "$name" "$(od -An -N24 -tx1 /dev/urandom | tr -d ' \n')"
done
add RELEVO_MASTER_KEY "$(head -c 32 /dev/urandom | base64)"
echo 'The secrets are in .env. Keep a copy of RELEVO_MASTER_KEY apart from your backups.'
