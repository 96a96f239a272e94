# Puts counter-bot.js behind the demo's bots.
tenants:
  - id: demo
    routes:
      - when: { type: message }
        http:
          url: http://127.0.0.1:${HANDLER_PORT:-4000}/events
          secret: ${HANDLER_SECRET}
