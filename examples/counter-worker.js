// Counts each conversation's messages. Run as many as you like: see docs/workers.md.
import { connect } from 'amqplib';

const connection = await connect(process.env.AMQP_URL);
const channel = await connection.createConfirmChannel();
await channel.prefetch(8);

await channel.consume(process.env.QUEUE ?? 'relevo.tenant.acme:orders', (message) => {
  if (!message) throw new Error('the queue was removed');
  const event = JSON.parse(message.content.toString());
  const count = (event.state.count ?? 0) + 1;
  const answer = Buffer.from(JSON.stringify({ replies: [{ text: `Order ${count}` }], state: { count } }));

  const { replyTo, correlationId } = message.properties;
  channel.publish('relevo.answers', replyTo, answer, { correlationId }, (error) => {
    if (error) throw error;
    channel.ack(message);
  });
});
