"""Telling a file of keys or passwords from a document, by its name and by its beginning."""

import re
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path

from realm_cli.documents.errors import UnreadableError
from realm_cli.documents.kinds import kind_of

_BYTES_READ = 1_000_000
_FEWEST_DISTINCT_LETTERS = 10  # with fewer, a token is a manual's placeholder, such as ghp_xxxxxxxx

_SETTINGS_SUFFIXES = (".json", ".yaml", ".yml", ".toml", ".ini", ".cfg", ".conf", ".properties", ".xml")
_NAMES = ("*.env", ".env.*", "*.env.local", "*.tfvars", "*.tfstate", "*.ppk", "credentials", "htpasswd")
_SETTINGS_NAMES = ("*credentials", "secret", "secrets", "*[._-]secrets", "client_secret*", "token")

# The key itself must follow, since manuals mention the opening line. In JSON its line breaks are escaped.
_PRIVATE_KEY = re.compile(
    r"BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY.{0,300}?[A-Za-z0-9+/]{40}|Private-Lines: \d|AGE-SECRET-KEY-1\w{50}",
    re.DOTALL,
)
_SECRET_SETTING = re.compile(
    r"""(?:secret|(?:secret|access|api|private)[_-]?key|(?:access|refresh|auth|api)[_-]?token|password)
    ["']?[ ]*[:=>][ ]*["']?
    (?P<value>(?=[\w+/-]{0,40}\d)[\w+/-]{16,})""",
    re.IGNORECASE | re.VERBOSE | re.ASCII,
)


def secret_in(path: Path) -> str | None:
    """What makes the file look like a secret, in words. The secret itself is never repeated."""
    name = Path(path.name.lower())
    is_settings = name.suffix in _SETTINGS_SUFFIXES
    if _matches(name.name, _NAMES) or (is_settings and _matches(name.stem, _SETTINGS_NAMES)):
        return "by its name"
    text = _beginning(path)
    if _PRIVATE_KEY.search(text):
        return "a private key"
    if is_settings and any(_is_real(found["value"]) for found in _SECRET_SETTING.finditer(text)):
        return "a password or key among its settings"
    for label, pattern in _service_tokens():
        if any(_is_real(found[0]) for found in pattern.finditer(text)):
            return label
    return None


def _matches(name: str, patterns: tuple[str, ...]) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns)


def _beginning(path: Path) -> str:
    """Keys are ASCII, which reads the same in every encoding once UTF-16's zero bytes are left out."""
    try:
        if kind_of(path).holds_pictures:
            return ""
        with path.open("rb") as file:
            return file.read(_BYTES_READ).replace(b"\0", b"").decode("latin-1")
    except (UnreadableError, OSError):  # the reader skips it, and says why
        return ""


def _is_real(token: str) -> bool:
    return "example" not in token.lower() and len(set(token)) >= _FEWEST_DISTINCT_LETTERS


@cache
def _service_tokens() -> list[tuple[str, re.Pattern[str]]]:
    """Those of detect-secrets' patterns that prose does not match.

    Only the patterns are taken: its scanner can send what it finds to the service, to verify it.
    """
    from detect_secrets.plugins import aws, github_token, sendgrid, slack, square_oauth, stripe

    detectors = (
        aws.AWSKeyDetector(),
        github_token.GitHubTokenDetector(),
        sendgrid.SendGridDetector(),
        slack.SlackDetector(),
        square_oauth.SquareOAuthDetector(),
        stripe.StripeDetector(),
    )
    return [(detector.secret_type, pattern) for detector in detectors for pattern in detector.denylist]
