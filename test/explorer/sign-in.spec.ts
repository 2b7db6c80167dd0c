import { codeOf, Person } from '../support/person.js';
import { inspect, MARKUP, useExplorer } from './explorer.js';

const explorer = useExplorer();

it('signs in once by a link, leaves its secret nowhere, and signs out', async () => {
  const person = await explorer.server.user(MARKUP);
  await person.remember(`Deploys go out on Tuesday. ${MARKUP}`, {
    active_project_id: await person.project(MARKUP),
  });
  const { sign_in_path, token_id } = await person.call('create_sign_in');
  const page = await explorer.newPage();
  await page.goto('/');
  await page.getByText('engram open').waitFor();
  await inspect(page, 'signed-out');

  await page.goto(sign_in_path);
  await page.getByText(`Deploys go out on Tuesday. ${MARKUP}`).waitFor();
  await inspect(page, 'signed-in');
  expect(page.url()).toBe(`${explorer.server.url}/#/memories`);
  expect(await page.context().cookies()).toEqual([
    expect.objectContaining({ httpOnly: true, sameSite: 'Strict' }),
  ]);

  const latecomer = await explorer.newPage();
  await latecomer.goto(sign_in_path);
  await latecomer.getByText('This link has been used').waitFor();

  await page.getByRole('button', { name: 'Sign out' }).click();
  await page.getByRole('heading', { name: 'Sign in to Engram' }).waitFor();
  expect(await page.context().cookies()).toEqual([]);
  expect((await person.call('list_tokens')).tokens).toContainEqual(
    expect.objectContaining({ token_id, revoked_at: expect.any(String) }),
  );
});

it('shows the door as soon as the sign-in is revoked', async () => {
  const person = await explorer.server.user();
  const page = await explorer.open(person);
  await page.getByRole('heading', { name: 'Memories', level: 1 }).waitFor();
  const { token_id } = (await person.call('list_tokens')).tokens.find((token) => token.browser);
  await person.call('revoke_token', { token_id });
  await page.getByRole('heading', { name: 'Sign in to Engram' }).waitFor();
});

it("keeps another person's link to the tab that opened it", async () => {
  const [owner, sender] = [await explorer.server.user('Owner'), await explorer.server.user('Sender')];
  const page = await explorer.open(owner);
  await page.goto((await sender.call('create_sign_in')).sign_in_path);
  await page.getByText('This tab is signed in as Sender').waitFor();
  const otherTab = await page.context().newPage();
  await otherTab.goto('/');
  expect(await otherTab.getByRole('banner').innerText()).toContain('Owner');
});

it('ends the earlier sign-in of a browser that signs in again', async () => {
  const person = await explorer.server.user();
  const page = await explorer.open(person);
  const { sign_in_path, token_id } = await person.call('create_sign_in');
  await page.goto(sign_in_path);
  await page.waitForURL('/#/memories');
  const live = (await person.call('list_tokens')).tokens.filter(
    (token) => token.browser && !token.revoked_at,
  );
  expect(live.map((token) => token.token_id)).toEqual([token_id]);
  expect(await page.context().cookies()).toHaveLength(1);
});

it("takes the place of another person's sign-in that no longer works", async () => {
  const [gone, next] = [await explorer.server.user('Gone'), await explorer.server.user('Next')];
  const first = await explorer.open(gone);
  const page = await first.context().newPage();
  await first.close();
  await explorer.server.admin.call('update_principal', { user_id: gone.id, disabled: true });
  await page.goto((await next.call('create_sign_in')).sign_in_path);
  await page.getByRole('banner').getByText('Next').waitFor();
  expect(await page.getByText('This tab is signed in as').count()).toBe(0);
});

it('gives an invited person a token of their own, to sign in again with', async () => {
  const { server } = explorer;
  const invitation = await server.admin.call('create_user', {
    name: 'Guest',
    email: 'guest@example.com',
    sign_in: true,
  });
  const page = await explorer.newPage();
  await page.goto(invitation.sign_in_path);
  await page.getByText('This sign-in is your only way in').waitFor();
  await inspect(page, 'only-way-in');
  expect(await codeOf(new Person(server, invitation.token).call('whoami'))).toBe('unauthenticated');

  await page.getByRole('button', { name: 'Get my token' }).click();
  const token = await page.getByRole('dialog').getByLabel('Token', { exact: true }).inputValue();
  await page.reload();
  await page.getByRole('heading', { name: 'Memories' }).waitFor();
  expect(await new Person(server, token).call('create_sign_in')).toMatchObject({
    user_id: invitation.user_id,
  });
});

it('lets a person whose account was made for them accept it', async () => {
  const person = await explorer.server.user();
  const page = await explorer.open(person);
  await page.getByRole('link', { name: 'Lock them out' }).click();
  await page.getByRole('button', { name: 'Accept the invitation' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Accept' }).click();
  const token = await page.getByRole('dialog').getByLabel('Token', { exact: true }).inputValue();
  expect(await codeOf(person.call('whoami'))).toBe('unauthenticated');
  expect(await new Person(explorer.server, token).call('whoami')).toMatchObject({ user_id: person.id });
});
