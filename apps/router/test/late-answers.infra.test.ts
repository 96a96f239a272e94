import { expect, it, onTestFinished, vi } from 'vitest';
import { Database } from '#database';
import { operatorAt } from '../../../libs/service/src/access/caller.js';
import { createDatabase, query } from '../../../test/support/clean-slate.js';
import { workerServers } from '../../../test/support/worker-servers.js';
import { LateAnswersRepository } from '../src/slow/late-answers.repository.js';
import { LateAnswersService } from '../src/slow/late-answers.service.js';
import { idleOutbox } from './idle-outbox.js';
import { from } from './whatsapp-events.js';

it('tells an answer that its rival has won, however long its own first try took', async () => {
  const { urls, template } = workerServers();
  const url = await createDatabase(urls.database, template);
  const database = new Database({ url, connectionsMax: 1 });
  onTestFinished(() => database.close());
  const event = from('1');
  const { id } = event;
  await query(
    url,
    `INSERT INTO router.late_answers (event_id, replay, tenant_id, conversation_id, parcel, state_version, deadline_at)
     VALUES ($1, 0, 'acme', $2, $3, 0, 'infinity')`,
    [id, event.conversation_id, JSON.stringify({ id, replay: 0, body: event })],
  );
  const history = { find: async () => [{ record: { id, replay: 0, status: 'deferred' } }] };
  const answers = new LateAnswersRepository(database, idleOutbox);
  const service = new LateAnswersService({ history } as never, answers);
  const answer = (text: string) =>
    service.take(operatorAt('127.0.0.1'), id, { replies: [{ text }] } as never);

  // Between the first try's read and its write, a rival wins and a minute passes.
  const now = performance.now.bind(performance);
  vi.spyOn(answers, 'accept').mockImplementationOnce(async (...values) => {
    expect(await answer('rival')).toEqual({ id, status: 'accepted' });
    const clock = vi.spyOn(performance, 'now').mockImplementation(() => now() + 60_000);
    onTestFinished(() => clock.mockRestore());
    return answers.accept(...values);
  });
  await expect(answer('slow')).rejects.toMatchObject({
    kind: 'conflict',
    message: 'the event has had another answer',
  });
});
