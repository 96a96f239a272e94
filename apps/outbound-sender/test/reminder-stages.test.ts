import fc from 'fast-check';
import { expect, it } from 'vitest';
import { isCancel, stagesOf } from '../src/reminders/stages.js';

const tenant_id = fc.constantFrom('acme', 'globex');
const key = fc.constantFrom('cart', 'visit');
const message = fc.record({ tenant_id, key: fc.option(key, { nil: undefined }) });
const cancel = fc.record({ tenant_id, note: fc.constant('cancel'), names: fc.uniqueArray(key) });

/** The messages that wait, and how each of the others ended. */
class Reminders {
  waiting = [];
  ends = {};

  end(tenantId, name, endOf) {
    const named = this.waiting.filter(({ body }) => name && body.tenant_id === tenantId && body.key === name);
    for (const { id } of named) this.ends[id] = endOf(id);
    this.waiting = this.waiting.filter((each) => !named.includes(each));
  }

  obey(order) {
    const { id, body } = order;
    if (isCancel(order)) for (const name of body.names) this.end(body.tenant_id, name, () => 'cancelled');
    else {
      this.end(body.tenant_id, body.key, () => `replaced by ${id}`);
      this.waiting.push(order);
    }
  }
}

it('ends in its stages as the orders would one by one', () => {
  const bodies = fc.array(fc.oneof(message, cancel), { maxLength: 16 });
  const agrees = fc.property(bodies, fc.nat(4), (given, earlierCount) => {
    const orders = given.map((body, index) => ({ id: `order ${index}`, body }));
    const [singly, staged] = [new Reminders(), new Reminders()];
    for (const order of orders) singly.obey(order);

    for (const order of orders.slice(0, earlierCount)) staged.obey(order);
    const { doomed, clearings, lasting } = stagesOf(orders.slice(earlierCount));
    staged.waiting.push(...doomed);
    for (const { tenantId, key: name, successorOf } of clearings)
      staged.end(tenantId, name, (id) => (successorOf(id) ? `replaced by ${successorOf(id)}` : 'cancelled'));
    for (const order of lasting) staged.obey(order);
    expect(staged).toEqual(singly);
  });
  fc.assert(agrees, { seed: 1, numRuns: 500 });
});
