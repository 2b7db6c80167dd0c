import { FEWEST_JUDGED_OPERATIONS as operations, shortfalls } from './coverage.js';
import { simulateOnOwnServer } from './rigged-server.js';

test('the server agrees with the model, over a run that reaches every state of interest', async () => {
  expect(shortfalls(await simulateOnOwnServer({ operations, seed: 1 }), operations)).toEqual([]);
}, 300_000);
