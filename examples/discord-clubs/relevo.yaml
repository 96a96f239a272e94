# One Discord bot for many guilds, each of which sells a role by the month.
# A new guild is a line under `tenants` and a line under `guilds`.
queues:
  - { id: roles, tenants: [] } # reached only through the profile

profiles:
  - id: paid-club
    routes:
      - when: { type: subscription }
        queue: { shared: roles }
      - when: { command: membership, subscribed: member }
        queue: { shared: roles }
      - when: { command: membership }
        reply: { text: 'Join {{vars.name}} at {{vars.checkout}}?user={{user.id}}' }

tenants:
  - id: clubs
  - id: chess
    extends: paid-club
    vars: { name: Chess Night, role: '1300000000000000001', checkout: 'https://chess.example/join' }
  - id: choir
    extends: paid-club
    vars: { name: The Choir, role: '1300000000000000002', checkout: 'https://choir.example/join' }

bots:
  - id: clubs-discord
    channel: discord
    tenant: clubs
    application_id: ${DISCORD_APPLICATION_ID}
    public_key: ${DISCORD_PUBLIC_KEY}
    token: ${DISCORD_TOKEN}
    commands:
      - { name: membership, description: Join or check your membership, ephemeral: true }
    guilds:
      '1200000000000000001': chess
      '1200000000000000002': choir
