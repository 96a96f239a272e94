# The tenant behind the demo's bots. Change it and run: npx relevo apply -f examples/demo.yaml
tenants:
  - id: demo
    languages: [en, es]
    messages:
      en:
        welcome:
          text: 'Hello, {{user.name}}! This reply came through the {{channel}} pipeline.'
          buttons: [[{ label: How does it work?, value: how }]]
        how: 'Your message was verified, queued, routed in order and answered within the rate limits.'
        echo: 'You said: {{text}}'
      es:
        welcome:
          text: '¡Hola, {{user.name}}! Esta respuesta llegó por el canal {{channel}}.'
          buttons: [[{ label: ¿Cómo funciona?, value: how }]]
        how: 'Tu mensaje se verificó, se encoló, se enrutó en orden y se respondió dentro de los límites.'
        echo: 'Dijiste: {{text}}'
    routes:
      - when: { command: start }
        reply: { message: welcome }
      - when: { button: how }
        reply: { message: how }
      - when: { type: message }
        reply: { message: echo }
