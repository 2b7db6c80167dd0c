import { bypasses, trespasses } from './tables.js';

const OWNER = {
  'libs/core/shop/src/projection.ts': 'const t = `CREATE TABLE orders (id text)`; q("SELECT 1 FROM orders")',
};
const inOtherLib = (source) => trespasses({ ...OWNER, 'libs/features/post/src/x.ts': source });

it.each([
  'q("SELECT id FROM orders")',
  'q(`SELECT 1 FROM ${parcels} p JOIN orders o ON true`)',
  'q("SELECT 1 FROM parcels p, orders o")',
  'q("SELECT 1 FROM (SELECT 1) s, unnest($1, $2) u, orders o")',
  'q(`SELECT 1 FROM "orders"`)',
  'q("DELETE FROM engram_read.orders")',
  'q("UPDATE orders SET id = 1")',
  'insertRows(sql, "orders", [])',
  '@Entity("orders") class Row {}',
])('finds the table in %s', (source) => {
  expect(inOtherLib(source)).toEqual([
    expect.stringContaining('libs/features/post/src/x.ts:1 names orders, which belongs to libs/core/shop'),
  ]);
});

it.each(['q(`SELECT id FROM ${ORDERS} o`)', 'say("Choose from orders.")', '// SELECT 1 FROM orders'])(
  'lets %s pass',
  (source) => expect(inOtherLib(source)).toEqual([]),
);

it('lets only listed files read memories with no caller', () => {
  const source = 'memoriesOf(sql, ownerId)';
  const sources = {
    'libs/features/post/src/x.ts': source,
    'libs/features/contradictions/src/checking/x.ts': source,
  };
  expect(bypasses(sources)).toEqual([expect.stringContaining('libs/features/post/src/x.ts uses memoriesOf')]);
});
