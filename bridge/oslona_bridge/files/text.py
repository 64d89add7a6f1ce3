"""From the bytes of a file to its text."""

import codecs
import re
from mmap import mmap

from oslona_bridge.basics.errors import UserError, phrase
from oslona_bridge.basics.limits import MAX_BYTES

_SIGNATURES = {
    rb"\x89PNG|\xff\xd8\xff|GIF8|RIFF....WEBP|BM....\0\0|....ftypavif|\s*<svg": phrase("file_is_picture"),
    rb"\x1a\x45\xdf\xa3|....ftyp": phrase("file_is_video"),
    rb"PK\x03\x04|Rar!|7z\xbc\xaf|\x1f\x8b": phrase("file_is_archive"),
    rb"GDPC": phrase("file_is_dungeondraft_assets"),
    rb"%PDF": phrase("file_is_pdf"),
    rb"SQLite format 3": phrase("file_is_database"),
    rb"MANIFEST-\d": phrase("file_is_leveldb"),
    rb"\s*<": phrase("file_is_web_page"),
}
_PICTURE = re.compile(rb'"image"\s*:\s*"')


def text_of(data: bytes | mmap) -> str:
    """Returns a file's text without any embedded picture, which is never copied or decoded."""
    head = data[:64]
    for signature, what in _SIGNATURES.items():
        if re.match(signature, head, re.DOTALL):
            raise UserError("export_the_scene", cause=what)
    data = _narrowed(data)
    start, stop = _picture_span(data)
    _check_size(len(data) - (stop - start))
    data = data[:start] + data[stop:]
    if b"\0" in data[:4096]:
        raise UserError("export_the_scene", cause=phrase("file_is_binary"))
    try:
        text = data.decode()
    except UnicodeDecodeError:
        # Notepad's "ANSI". Only names can come out wrong, and Polish ones are the likeliest.
        text = data.decode("cp1250", "replace")
    return text.strip("\ufeff\x1a \t\r\n")


def embedded_text(data: bytes | mmap, most_bytes: int) -> bytes | None:
    """Returns the text of the picture that `text_of` leaves out, which may be empty, or None if it is too long."""
    data = _narrowed(data)
    start, stop = _picture_span(data)
    return data[start:stop] if stop - start <= most_bytes else None


def _narrowed(data: bytes | mmap) -> bytes | mmap:
    """Returns UTF-16 and UTF-32 as UTF-8, and anything else as it is."""
    if encoding := _wide_encoding(data[:64]):
        _check_size(len(data) // 2)
        return data[:].decode(encoding, "replace").encode()
    return data


def _picture_span(data: bytes | mmap) -> tuple[int, int]:
    if (found := _PICTURE.search(data)) and (end := data.find(b'"', found.end())) > 0 and data[end - 1] != ord("\\"):
        return found.end(), end
    return len(data), len(data)


def _wide_encoding(head: bytes) -> str | None:
    if head.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if re.match(rb"([\t-~]\0){2}", head):
        return "utf-16-le"
    return "utf-16-be" if re.match(rb"(\0[\t-~]){2}", head) else None


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise UserError("file_too_large", megabytes=MAX_BYTES // 2**20)
