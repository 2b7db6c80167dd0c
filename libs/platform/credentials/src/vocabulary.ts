const setOf = (words: string): Set<string> => new Set(words.trim().split(/\s+/));

/** A value made of these alone is a placeholder, a keyword of some language, or a default that everybody knows. */
export const STAND_IN_WORDS = setOf(`
  a an the my your our some any new old current this that is in of to for and or not no with must goes
  by at from as when if it be are
  password passwords passwd pass pwd pw passphrase secret secrets token key api apikey access auth private client
  credential credentials bearer basic value user username name db database app
  example sample placeholder change me changeme changeit replace insert enter redacted hidden masked removed omitted
  dummy todo tbd test testing foo bar baz foobar xyz abc
  true false yes on off null nil none undefined empty default required optional string str text number int bool
  boolean bytes varchar await async function self env prompt input stdin
  admin root guest postgres mysql mongo redis minioadmin
`);

/** What people say of a password. Words with the ending of an adjective or a participle need no entry. */
export const ORDINARY_WORDS = setOf(`
  wrong right correct incorrect valid invalid weak strong weaker stronger long short longer shorter blank same
  unknown known set unset reset sent kept lost forgotten stolen shown given chosen written taken broken gone read
  safe unsafe secure insecure fine good okay bad easy hard simple complex random unique temporary stale fresh
  public plain plaintext cleartext clear case there here below above elsewhere somewhere inside attached
  necessary mandatory enough ready done due over out back now later again too also still only just never always
  what which where when how why mine yours theirs ours his hers them it one both all nothing something anything
  ask see use check click type field box dialog manager policy length hash page form screen error failure problem
  vault keychain keyring bitwarden lastpass keepass dashlane bcrypt scrypt ldap
  works fails expires changes rotates matches differs compromise static dynamic automatic numeric alphanumeric
`);

/** Long enough to count at the end of any name, as in `PGPASSWORD` or `Datenbankpasswort`. */
export const PASSWORD_WORDS = 'pass(?:word|wd|phrase|code)|(?:seed|recovery) phrase';

export const FOREIGN_PASSWORD_WORDS = [
  'passwort|kennwort|wachtwoord|mot de passe|contrase[ñn]a|senha|palavra-passe|has[łl]o|heslo|jelszó|lösenord',
  'passord|adgangskode|salasana|şifre(?:si|m)?|parola|kata sandi|mật khẩu|κωδικός(?: πρόσβασης)?|парол[ья]',
  'סיסמה|كلمة (?:المرور|السر)|رمز عبور|पासवर्ड|รหัสผ่าน|密码|密碼|口令|パスワード|暗証番号|비밀번호|패스워드|비번|암호',
].join('|');

export const FOREIGN_KEY_WORDS =
  'schlüssel|clé|clave|chave|chiave|sleutel|jeton|ключ|токен|секрет|密钥|金鑰|令牌|トークン|キー|토큰';

/** "Is", in the languages above. */
export const COPULAS = 'is|was|are|ist|lautet|war|est|es|era|è|é|er|är|je|jest|adalah|là|είναι|это|[-–—]';
export const UNSPACED_COPULAS = '是|为|為|は|는|은';

/** What opens "the password for the staging database is". */
export const PREPOSITIONS =
  'for|of|to|on|in|at|from|für|vom|zum|des|der|voor|van|pour|de|du|del|do|da|di|per|para|для|от|к';
