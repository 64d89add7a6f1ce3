"""Finding words in the log's names and notes, as a GM types them."""

import unicodedata


def has_words(wanted: str, *texts: str | None) -> bool:
    """Returns whether each wanted word is in one of the texts, whatever its case and its accents. SQL calls this."""
    searched = _plain("\n".join(filter(None, texts)))
    return all(word in searched for word in _plain(wanted).split())


def _plain(text: str) -> str:
    if text.isascii():
        return text.lower()
    # Unicode does not take ł apart into an l and an accent.
    letters = unicodedata.normalize("NFKD", text.casefold().replace("ł", "l"))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
