"""Which files hold credentials, judged by their paths alone. Hooks call this, so it imports nothing."""

_FOLDERS = frozenset(
    {".ssh", ".gnupg", ".aws", ".azure", ".password-store", ".secrets", ".credentials", "team-secrets"}
)
_NAMES = frozenset(
    {".envrc", ".netrc", "_netrc", ".npmrc", ".pypirc", ".pgpass", ".my.cnf", ".git-credentials", ".htpasswd"}
    | {".vault-token", "authorized_keys", "kubeconfig"}
)
_PLACES = ("/.kube/config", "/.docker/config.json", "/.config/gh/hosts.yml", "/etc/shadow")
_KEY_STARTS = ("id_rsa", "id_dsa", "id_ecdsa", "id_ed25519", "ssh_host_")
_KEY_TYPES = frozenset({"pem", "key", "p12", "pfx", "ppk", "jks", "keystore", "kdbx"})
# These words also name source code, so they count only for files of data.
_WORDS = frozenset({"credentials", "secrets", "team-secrets"})
_WORD_STARTS = ("client_secret", "service-account-key", "service_account_key")
_DATA_TYPES = frozenset({"", "json", "yaml", "yml", "toml", "ini", "cfg", "conf", "xml", "csv", "txt", "enc", "db"})
_TEMPLATES = frozenset({"example", "sample", "template", "tmpl", "tpl", "dist"})


def is_in_credential_folder(path: str) -> bool:
    """The only way in which a note is a credential file. `path` has forward slashes."""
    return not _FOLDERS.isdisjoint(path.lower().split("/"))


def is_credential_file(path: str) -> bool:
    """Also true of a folder such as `.ssh`, and of all in it. A template such as `.env.example` is not one."""
    path = "/" + path.replace("\\", "/").lower().rstrip("/")
    if is_in_credential_folder(path):
        return True
    *folders, name = path.split("/")
    stem, *endings = name.lstrip(".").split(".")
    kind = endings[-1] if endings else ""
    if not _TEMPLATES.isdisjoint(name.replace("-", ".").replace("_", ".").split(".")) and kind not in _KEY_TYPES:
        return False
    if kind in ("pub", "md") or name.endswith(".d.ts"):
        return False
    if name == ".env" or name.startswith((".env.", ".env-", ".env_")) or kind == "env":
        return True
    if name in _NAMES or path.endswith(_PLACES) or kind in _KEY_TYPES:
        return True
    if stem.startswith(_KEY_STARTS):
        return kind in ("", "bak", "old")
    named = stem in _WORDS or stem.endswith(("_credentials", "-credentials")) or stem.startswith(_WORD_STARTS)
    return kind in _DATA_TYPES and (named or (folders[-1] in _WORDS and not name.startswith(".git")))
