"""The code that can be typed into the module, and the page's key. They last from one run to the next."""

import logging
import os
import re
import secrets
from pathlib import Path

from pydantic import Field, ValidationError

from oslona_bridge.basics.errors import system_cause
from oslona_bridge.basics.fields import Model
from oslona_bridge.text.catalogue import in_words, say

FILE_NAME = "pairing.json"
ALPHABET = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"
"""A pairing code has none of the letters and digits that look alike."""

logger = logging.getLogger(__name__)


class Pairing(Model):
    code: str = Field(pattern=r"^\w{4}-\w{4}-\w{4}$")
    review_key: str = Field(pattern=r"^[\w-]{16,}$")

    def is_code(self, given: str) -> bool:
        return _same(re.sub(r"[\W_]", "", given).upper(), self.code.replace("-", ""))

    def is_review_key(self, given: str) -> bool:
        return _same(given, self.review_key)

    def without_secrets(self, text: str) -> str:
        """Returns text that may be pasted in public. It loses the code, however typed, and any key to the page."""
        code = r"[\W_]?".join(self.code.replace("-", ""))
        return re.sub(rf"(?i:{code})|{re.escape(self.review_key)}|(?<=key=)[\w-]+", "[secret]", text)


def review_path(key: str) -> str:
    return f"/review#key={key}"


def _same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(), secret.encode())


def load_pairing(folder: Path) -> Pairing:
    """Returns the folder's secrets. If it has none that can be read, new ones are made and saved."""
    path = folder / FILE_NAME
    try:
        return Pairing.model_validate_json(path.read_text("utf-8-sig"))
    except (FileNotFoundError, NotADirectoryError):
        pass
    except (OSError, ValidationError, UnicodeError):
        logger.warning(say("terminal.pairing_unreadable", path=path))
    code = "-".join("".join(secrets.choice(ALPHABET) for _ in range(4)) for _ in range(3))
    pairing = Pairing(code=code, review_key=secrets.token_urlsafe(18))
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "w", encoding="utf-8") as file:
            file.write(pairing.model_dump_json())
    except OSError as error:
        logger.warning(say("terminal.pairing_unsaved", path=folder, cause=in_words(system_cause(error))))
    return pairing
