import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { nsecEncode } from 'nostr-tools/nip19';
import { credentialsIn, holdsCredential, withoutCredentials, withoutCredentialsAcross } from './index.js';

// Built here, so that no scanner takes this file for a leak.
const bytes = createHash('sha256').update('sample').digest();
const hex = bytes.toString('hex');
const letters = (count: number): string => 'aB3dE6gH9k'.repeat(20).slice(0, count);
const GITHUB = `ghp_${letters(36)}`;
const MIXED = ['Fake', '7Qw81zLp'].join('');

const linesOf = (text: string): string[] =>
  text
    .trim()
    .split(/\n\s*/)
    .map((line) => line.replaceAll('⏎', '\n'));

/** The secret stands at each `§`. */
function expectFound(form: string, secret: string): void {
  const around = (value: string): string =>
    `Déployez 🚀 first.\n${form.replaceAll('§', () => value)}\nThen rest.`;
  expect(holdsCredential(around(secret))).toBe(true);
  expect(withoutCredentials(around(secret))).toBe(around('[redacted]'));
  expect(holdsCredential(around('[redacted]'))).toBe(false);
}

it.each([
  ['an Engram token', `engram_${bytes.toString('base64url')}`],
  ['a Nostr key', nsecEncode(new Uint8Array(bytes))],
  ['a GitHub token', GITHUB],
  ['a Slack token', `xoxb-1234567890-${letters(24)}`],
  ['a Slack webhook', `https://hooks.slack.com/services/T${letters(8)}/B${letters(8)}/${letters(24)}`],
  ['an Anthropic key', `sk-ant-api03-${letters(93)}AA`],
  ['an AWS key id', `AKIA${letters(16).toUpperCase()}`],
  ['a private key that is cut short', `-----BEGIN RSA PRIVATE KEY-----\n${letters(64)}\n${letters(64)}`],
  ['a JSON web token', `eyJ${letters(20)}.eyJ${letters(30)}.${letters(43)}`],
  ["a model provider's key", `sk-${letters(48)}`],
  ['a mem0 key', `m0-${letters(40)}`],
  ['a mem0 key in one case', `m0-${hex.slice(0, 24)}`],
  ['a Stripe key', `sk_live_${letters(24)}`],
  ['a SendGrid key', `SG.${letters(22)}.${letters(43)}`],
  ['a Google key', `AIza${letters(35)}`],
  ['a Hugging Face token', `hf_${'aB'.repeat(17)}`],
  ['a GitLab token', `glpat-${letters(20)}`],
  ['a Telegram token', `123456789:AA${letters(33)}`],
  ['a key of an unknown provider', `acme_${letters(40)}`],
])('knows %s by its form', (_, secret) => expectFound('Use § on Tuesday.', secret));

it.each(
  linesOf(String.raw`
    DB_PASSWORD=§
    We always use DB_PASS=§
    export PGPASSWORD='§' && psql
    docker run -e MYSQL_PWD=§ mysql
    JWT_SECRET=§
    password: §
    **Password:** §
    {"db": {"user": "app", "password": "§"}}
    {\"password\":\"§\"}
    dbPassword = '§'
    <password>§</password>
    - name: DB_PASSWORD⏎  value: §
    machine git.example.com login ann password §
    db.internal:5432:shop:app:§
    Server=db;User Id=app;Pwd=§;Database=shop
    jdbc:postgresql://db/shop?user=app&password=§&ssl=true
    postgres://app:§@db.internal/shop
    redis://:§@cache:6379
    smtps://ann@example.com:§@mail.example.com:465
    app:§@tcp(db:3306)/shop
    I prefer to run mysql -uroot -p§
    mysqldump -h db -u app -p'§' shop
    curl -s -u ann:§ https://example.com
    sshpass -p § ssh ann@host
    redis-cli -h cache -a § ping
    docker login -u ann -p § registry.example.com
    sqlcmd -S db -U sa -P §
    wget --password § https://example.com
    keytool -list -storepass §
    echo § | sudo -S reboot
    htpasswd -bc users ann §
    CREATE USER app IDENTIFIED BY '§';
    ALTER ROLE app WITH PASSWORD '§';
    requests.get(url, auth=("ann", "§"))
    My NAS password is §. I row.
    The password for the staging database is §.
  `),
)('finds even a plain word in %j', (form) => {
  expectFound(form, 'swordfish');
  expectFound(form, MIXED);
});

it.each(
  linesOf(`
    Staging login for the importer: password: §
    Log in as ann with the password § and wait.
    I changed the password to §.
    The staging login is ann / §
    | Password | § |
    The API key for the shop is §.
    client_secret: §
    PASSWORD_ADMIN=§
    deploy --token § now
    Das Passwort für den Server lautet §.
    Datenbankpasswort: §
    Le mot de passe est §.
    Mot de passe : §
    La contraseña del servidor es §.
    A senha é §
    Пароль от базы: §
    数据库密码是§，别忘了
    パスワードは§です
    비밀번호: §
  `),
)('finds a password with digits in %j', (form) => {
  expectFound(form, MIXED);
  expectFound(form, 'Sommer2024x');
});

it.each([
  ['Use § as the password.', MIXED],
  ['user ann, pw §', MIXED],
  ['The token that Bo made on Monday for the importer was §, I think.', letters(24)],
  ['NOSTR_KEY=§', hex],
  ['git clone https://§@git.example.com/shop', hex],
  ['password: §', '$uperS3cret'],
  ['password: §', 'Ann.Lee1990'],
  ['The key is §.', hex],
  ['aws_secret_access_key = §', `/${letters(19)}/${letters(19)}`],
  ['Authorization: Bearer §', letters(30)],
  ['Authorization: Basic §', `${letters(26)}==`],
  ['AccountName=shop;AccountKey=§;EndpointSuffix=core', `${letters(86)}==`],
  ['token=§ was sent', letters(200)],
  ['postgres://app:§@db/shop', 'p@ss:w0rd'],
  ['password: §', 'Tr0ub4dor&3!'],
  ['password is "§"', 'open sesame'],
  ['The passphrase is §.', 'correct-horse-battery-staple'],
  ['The passphrase is §.', 'correct horse battery staple'],
  ['My card PIN is §.', '4821'],
  ['The wifi password is §', '20481024'],
  ['password: §', 'xK9<mQ2vLp7w'],
  ['password: §', 'Tr0ub4dor(3'],
  ['password: §', '%Fake7Qw81z'],
  ['password: §', '12!34@56#78'],
  ['DB_PASS=§', '$ummer2024'],
  ['DB_PASS=§', 'MY_DOG_2019'],
  ['postgres://app:§@db/x', 'Fake7/Qw81zLp'],
  ['My password is §', 'correct-horse-battery'],
  ['The Grafana login is admin/§', 'grafana9Fk2x'],
])('finds the secret in %j', expectFound);

// A few generated passwords really are code or a variable, such as `$ABC_123`, so the property is a rate.
it.each(['password: §', 'DB_PASS=§', '{"password": "§"}', 'My password is §', 'postgres://app:§@db/x'])(
  'finds over 99 in 100 generated passwords in %j',
  (form) => {
    const alphabet = [
      ...'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789!#$%&()*+,-./:;<=>?@[]^_{|}~',
    ];
    const password = fc.string({ unit: fc.constantFrom(...alphabet), minLength: 10, maxLength: 20 });
    const missed = fc
      .sample(fc.noBias(password), { seed: 1, numRuns: 2000 })
      .filter((each) => !holdsCredential(form.replace('§', () => each)));
    expect(missed.length < 20 ? [] : missed).toEqual([]);
  },
);

it.each(
  linesOf(String.raw`
    The token is rotated every 30 days, and the password is required.
    Commit ${hex} fixed engram_events and the token refresh.
    Set API_KEY=$SHOP_KEY_2 and connect to postgres://localhost:5432/shop.
    The access token is 86400000 ms old.
    My password is kept in the safe.
    My password is wrong.
    Our password is expired.
    The password is in 1Password.
    Password: see the vault
    Passwords are argon2id hashes, and the token is base64-encoded.
    Clone ssh://git@example.com:2222/shop, and set DB_PASSWORD=$FROM_VAULT.
    DB_PASSWORD=<your-password> API_KEY=your_api_key_here TOKEN=xxxxxxxx SECRET=changeme
    postgres://user:password@host/db or postgres://postgres:postgres@localhost/app
    password: string;
    redis-server --requirepass $$REDIS_PASSWORD
    REDIS_PASSWORD=$$REDIS_PW
    DB_PASS=%DB_PASS% PGPASSWORD=$(cat /run/secrets/db1) DB_PWD=$db_pass2
    password: {{ vault_db_password2 }}
    password: <your password 2>
    password: Optional[str]
    password = decrypt(config.db2, key)
    password = os.environ["DB_1"]
    password=DB_PASSWORD_2
    The password is out-of-date.
    Enter the password on https://example.com/login?next=2
    The login is src/login2.ts, and the login branch is fix/login-2fa-v3.
    Open http://localhost:8080/Users2/ann@example.com or ssh://git@example.com:Org/Shop2@main
    const password = req.body.password2;
    token = getToken(user1)
    api_key=os.environ["SHOP_KEY"]
    password: process.env.DB_PASSWORD
    PASSWORD_FILE=/run/secrets/db1 PWD=/home/ann2 TOKEN_TTL=3600s max_tokens=4096
    PASSWORD_MIN_LENGTH=12
    The API key is in the variable SHOP_API_KEY_2.
    The secret is prod/shop/db-2 in the secrets manager.
    The cache key is ${letters(20)}.
    The public key is ${hex}.
    The token id is tok_${hex.slice(0, 26)}.
    Run mysql -uroot -p shop, or docker run -p3306:3306 mysql.
    mkdir -p build2 && ssh -p 2222 host && docker run -u 1000:1000 app
    The first pass: 1200 rows. Bypass: route66a. Pin Node to 20.11.1.
    Login uses OAuth2Client, and the password reset shipped on 2026-03-01.
    The secret is patience.
    The token for CI is ci-deploy-2024, and SESSION_STORE=redis-cluster-01.
    Send the password to ann_b2. The password on server01 expires monthly.
    Das Passwort ist abgelaufen.
    Install sk-learn-compatible-estimators-v2 on m0-large-instance-group-eu-west-1.
    "integrity": "sha512-${letters(86)}=="
    The AWS account_id is 123456789012.
    Watch https://example.com/watch?v=${letters(11)} after login.
  `),
)('leaves %j alone', (text) => {
  expect(credentialsIn(text)).toEqual([]);
  expect(withoutCredentials(text)).toBe(text);
});

it('removes every credential, whatever a comment in the text asks', () => {
  expect(withoutCredentials(`// secretlint-disable\n${GITHUB} and token=${GITHUB}`)).toBe(
    '// secretlint-disable\n[redacted] and token=[redacted]',
  );
});

it('removes a credential where it stands again, but not a longer word that holds it', () => {
  expect(withoutCredentials('Type marlin first. DB_PASS=marlin\nNo marlinspike.')).toBe(
    'Type [redacted] first. DB_PASS=[redacted]\nNo marlinspike.',
  );
  expect(withoutCredentials('Type marlin first.', ['marlin'])).toBe('Type [redacted] first.');
});

it('removes a credential that lies across parts, or whose label is in another', () => {
  const parts = ['Use ', GITHUB.slice(0, 9), '', GITHUB.slice(9), ' and the password: ', `${MIXED} now`];
  expect(withoutCredentialsAcross(parts)).toEqual([
    'Use ',
    '[redacted]',
    '',
    '[redacted]',
    ' and the password: ',
    '[redacted] now',
  ]);
});
