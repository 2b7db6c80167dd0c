import { describeError, Fault } from './log.js';

it("leaves a foreign error's message and fields out of the log, and keeps Engram's own", () => {
  const foreign = Object.assign(new Error('bad value "Zorblat\n    at Zorblat"'), {
    code: '22P02',
    parameters: ['Zorblat'],
  });
  const described = describeError(new Fault('Event 3 is unreadable.', { cause: foreign }));

  expect(JSON.stringify(described)).not.toContain('Zorblat');
  expect(described).toMatchObject({ message: 'Event 3 is unreadable.', cause: { code: '22P02' } });
});
