import { EngramError } from '#client';

/** The typed client leaves cookies to a browser, so these requests are made by hand. */
async function post(url, headers, args) {
  const response = await fetch(url, {
    method: 'POST',
    headers: { ...headers, 'content-type': 'application/json' },
    body: JSON.stringify(args),
  });
  const answer = await response.json();
  if (!response.ok) throw new EngramError(answer.code, answer.detail);
  return { answer, cookie: response.headers.get('set-cookie')?.split(';')[0] };
}

/** Opens a sign-in link, and answers with an owner token that the signed-in browser then issues. */
export async function signInForToken(url, linkSecret) {
  const { answer, cookie } = await post(`${url}/v1/sessions`, { authorization: `Bearer ${linkSecret}` }, {});
  const session = { cookie, 'engram-session': answer.session };
  return (await post(`${url}/v1/tokens`, session, { name: 'owner', role: 'owner' })).answer;
}
