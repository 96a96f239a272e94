# One Discord bot, sold to many servers. Each customer is a line under `tenants` and a line under `guilds`,
# or two API calls: PUT /v1/tenants/{id} and PUT /v1/bots/clubs/guilds/{guild id}.
handlers:
  - id: club-logic
    url: http://club-logic.internal:8080/events
    secret: ${CLUB_HANDLER_SECRET}
    tenants: [] # reached only through the profile

profiles:
  - id: club
    messages:
      en: { welcome: 'Welcome to {{vars.name}}, {{user.name}}' }
    vars: { name: the club }
    limits:
      outbound: { per_second: 10, per_month: 100000 }
    routes:
      - when: { command: start }
        reply: { message: welcome }
      - handler: club-logic

tenants:
  - { id: operator }
  - { id: chess, extends: club, vars: { name: Chess Night } }
  - { id: choir, extends: club, vars: { name: The Choir } }
  - { id: esports, extends: club, limits: { outbound: { per_month: 1000000 } } }

bots:
  - id: clubs
    channel: discord
    tenant: operator
    application_id: ${DISCORD_APPLICATION_ID}
    public_key: ${DISCORD_PUBLIC_KEY}
    token: ${DISCORD_TOKEN}
    commands:
      - { name: start, description: Say hello }
    guilds:
      '1200000000000000001': chess
      '1200000000000000002': choir
      '1200000000000000003': esports
