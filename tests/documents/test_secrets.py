import json
import random
import string

import pytest

from realm_cli.documents.secrets import secret_in


def noise(length, letters=string.ascii_letters + string.digits):
    return "".join(random.Random(length).choices(letters, k=length))


def armoured(kind, header=""):
    return f"-----BEGIN {kind}-----\n{header}{noise(64)}\n-----END {kind}-----\n"


SECRETS = {
    "prod.env": "DB_PASSWORD=hunter2",
    "PROD.ENV": "A=1",
    "credentials.json": "{}",
    "db-secrets.yaml": "user: me",
    "client_secret_123.json": "{}",
    "id_ed25519": armoured("OPENSSH PRIVATE KEY"),
    "server.pem": armoured("EC PRIVATE KEY"),
    "pkcs8.txt": armoured("ENCRYPTED PRIVATE KEY").replace("\n", "\r\n"),
    "old.pem": armoured("RSA PRIVATE KEY", "Proc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,00\n\n"),
    "backup.asc": armoured("PGP PRIVATE KEY BLOCK", "Comment: mine\n\n"),
    "powershell.txt": armoured("PRIVATE KEY").encode("utf-16"),
    "account.json": json.dumps({"key": armoured("PRIVATE KEY")}),
    "app.yaml": f"openai_api_key: sk-{noise(40)}",
    "app.json": json.dumps({"clientSecret": noise(32)}),
    "todo.md": f"The deploy token is ghp_{noise(36)}.",
    "keys.csv": f"Access key ID\nAKIA{noise(16, string.ascii_uppercase)}",
}
DOCUMENTS = {
    "credentials.md": "Our staff's credentials.",
    "trade-secrets.txt": "The password policy: change it yearly.",
    "environment.md": "Set DB_PASSWORD=changeme in prod.env.",
    "tls.md": "A key file begins with -----BEGIN PRIVATE KEY----- and ends likewise.",
    "server.crt": armoured("CERTIFICATE"),
    "tokens.md": f"Use ghp_{'x' * 36}, or AKIA{'1234ABCDE'}EXAMPLE.",
    "schema.json": json.dumps({"password": "string", "api_key": "put-your-own-key-here"}),
}


def verdict(folder, name, content):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return secret_in(folder / name)


@pytest.mark.parametrize("name", SECRETS)
def test_a_secret_is_noticed(tmp_path, name):
    assert verdict(tmp_path, name, SECRETS[name])


@pytest.mark.parametrize("name", DOCUMENTS)
def test_a_document_about_secrets_is_none(tmp_path, name):
    assert verdict(tmp_path, name, DOCUMENTS[name]) is None
