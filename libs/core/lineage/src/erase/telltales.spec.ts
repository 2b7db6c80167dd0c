import { featuresOf } from '#memory';
import { Secret } from './secret.js';
import { indexedMarksOf, Telltales } from './telltales.js';

const aMemory = (content, more = {}) => ({
  id: content,
  status: 'current' as const,
  content,
  features: featuresOf({ content }),
  ...more,
});
const heldBy = (...contents) =>
  new Set(contents.flatMap((content) => indexedMarksOf(featuresOf({ content }))));
const telltalesOf = (content, ...remaining) => new Telltales([aMemory(content)], heldBy(...remaining));

describe('the same text', () => {
  it.each([
    ['The code is Quillon.', '  the CODE is\n“Quillon”'],
    ['Zoé owns billing', 'Zoe\u0301 owns bil\u200bling!'],
    ['password: hunter', '**Password** `hunter`'],
    ['???', '???'],
  ])('is %j and %j', (content, other) => expect(new Secret([{ content }]).isSameAs(other)).toBe(true));

  it.each([
    ['It is -5 outside', 'It is 5 outside'],
    ['The dose is 1.5', 'The dose is 15'],
    ['The dose is .5', 'The dose is 5'],
    ['We use C++', 'We use C#'],
    ['The code is Quillon.', 'The code is not Quillon.'],
    ['???', '!!!'],
  ])('is not %j and %j', (content, other) => expect(new Secret([{ content }]).isSameAs(other)).toBe(false));
});

it.each([
  ['Mara HIV test', 'Customer feedback on v2', 'Positive', false],
  ['Mara HIV test', 'mara hiv test.', 'Positive', true],
  ['Mara HIV test', undefined, 'Positive', true],
  [undefined, 'Customer feedback on v2', 'Positive', true],
  ['Staging', 'Importer', 'password: swordfish', true],
  ['Her card', 'Billing', '4111 1111 1111 1234', true],
  ['Order 12345678', 'Billing', 'Paid', false],
])('takes the titles %j and %j over %j for copies: %s', (title, other, content, isCopy) =>
  expect(new Secret([{ title, content }]).isCopiedBy({ title: other, content })).toBe(isCopy),
);

it('takes only a credential in the source for part of the secret', () => {
  const secret = new Secret([{ content: 'It ran.', source_agent: 'job 20260301 DB_PASS=Fake7Qw81zLp' }]);
  expect(['Try Fake7Qw81zLp.', 'job 20260301'].map((text) => secret.mayBeIn(text))).toEqual([true, false]);
});

describe('a recorded query', () => {
  const goes = (telltales, query) => telltales.areInQuery({ asked: { query, seed_ids: [] }, found_ids: [] });
  const OTHERS = [
    'The wifi at the staging site needs a password.',
    'A blue car',
    'A heron',
    'Her card',
    '密码是新的',
  ];

  it.each([
    ['The wifi is sunflower.', 'does "SUNFLOWER," still work for guests?'],
    ['The wifi is sunflower.', 'guests tried sunflower2024 and user:sunflower'],
    ['The wifi is Crèmebrûlée.', 'is it cremebrulee for guests'],
    ['Staging password: Fake-7Qw81zLp', 'who changed fake-7qw81zlp yesterday'],
    ['Staging password: Fake7Qw81zLp', 'why does mysql -pFake7Qw81zLp hang'],
    ['Run mysql -uroot -pFake7Qw81zLp', 'who knows 7Qw81zLp here'],
    ['Her card is 4111 1111 1111 1234', 'charge 4111111111111234 again'],
    ['It needs Blue Heron', 'who runs blue heron now'],
    ['密码是向日葵', '谁知道向日葵在哪里'],
    ['The wifi is sunflower.', 'wifi?'],
  ])('goes with %j if it is %j', (content, query) =>
    expect(goes(telltalesOf(content, ...OTHERS), query)).toBe(true),
  );

  it.each([
    ['The wifi is sunflower.', 'is the wifi slow?'],
    ['Staging password: Fake-7Qw81zLp', 'what is our password policy'],
    ['It needs Blue Heron', 'is a heron blue or grey'],
    ['密码是向日葵', '今日的天气'],
  ])('stays with %j if it is %j', (content, query) =>
    expect(goes(telltalesOf(content, ...OTHERS), query)).toBe(false),
  );

  it('goes for a credential even if a memory that stays has it too', () => {
    const telltales = telltalesOf('password: Fake7Qw81zLp', 'Fake7Qw81zLp was leaked');
    expect(goes(telltales, 'rotate Fake7Qw81zLp today')).toBe(true);
  });
});
