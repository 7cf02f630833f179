"""Which files hold credentials, judged by their paths alone. Hooks call this, so it imports nothing."""

_FOLDERS = {".ssh", ".gnupg", ".aws", ".azure", ".password-store", ".secrets", ".credentials", "team-secrets"}
_NAMES = frozenset(
    {".envrc", ".netrc", "_netrc", ".npmrc", ".pypirc", ".pgpass", ".my.cnf", ".git-credentials", ".htpasswd"}
    | {".vault-token", "authorized_keys", "kubeconfig"}
)
_KNOWN_PATHS = ("/.kube/config", "/.docker/config.json", "/.config/gh/hosts.yml", "/etc/shadow")
_KEY_PREFIXES = ("id_rsa", "id_dsa", "id_ecdsa", "id_ed25519", "ssh_host_")
_KEY_TYPES = frozenset({"pem", "key", "p12", "pfx", "ppk", "jks", "keystore", "kdbx"})
# These words also name source code, so they count only for files of data.
_SECRET_WORDS = frozenset({"credentials", "secrets", "team-secrets"})
_SECRET_PREFIXES = ("client_secret", "service-account-key", "service_account_key")
_SECRET_SUFFIXES = ("_credentials", "-credentials")
_DATA_TYPES = frozenset({"", "json", "yaml", "yml", "toml", "ini", "cfg", "conf", "xml", "csv", "txt", "enc", "db"})
_TEMPLATES = frozenset({"example", "sample", "template", "tmpl", "tpl", "dist"})


def is_in_credential_folder(path: str) -> bool:
    """Whether a path with forward slashes is in a folder like `.ssh`. Only so can a note be a credential file."""
    return not _FOLDERS.isdisjoint(path.lower().split("/"))


def is_template(path: str) -> bool:
    """Whether a file's name marks it as a template, as `.env.example` does."""
    name = path.rpartition("/")[2].lower()
    return not _TEMPLATES.isdisjoint(name.replace("-", ".").replace("_", ".").split("."))


def is_credential_file(path: str) -> bool:
    """Whether the path is a credential file or folder, or lies in one. A template like `.env.example` is not."""
    path = "/" + path.replace("\\", "/").lower().rstrip("/")
    if is_in_credential_folder(path):
        return True
    *folders, name = path.split("/")
    stem, *endings = name.lstrip(".").split(".")
    file_type = endings[-1] if endings else ""
    if is_template(name) and file_type not in _KEY_TYPES:
        return False
    if file_type in ("pub", "md") or name.endswith(".d.ts"):
        return False
    if name == ".env" or name.startswith((".env.", ".env-", ".env_")) or file_type == "env":
        return True
    if name in _NAMES or path.endswith(_KNOWN_PATHS) or file_type in _KEY_TYPES:
        return True
    if stem.startswith(_KEY_PREFIXES):
        return file_type in ("", "bak", "old")
    has_secret_name = stem in _SECRET_WORDS or stem.endswith(_SECRET_SUFFIXES) or stem.startswith(_SECRET_PREFIXES)
    in_secret_folder = folders[-1] in _SECRET_WORDS and not name.startswith(".git")
    return file_type in _DATA_TYPES and (has_secret_name or in_secret_folder)
