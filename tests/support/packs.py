"""LevelDB packs, worlds and modules for tests, laid out as Foundry lays them out."""

import json
import struct
from itertools import islice

import cramjam

from oslona_bridge.files.leveldb import JOURNAL_BLOCK, TABLE_MAGIC, checksum

EMBEDDED = {
    "scenes": ("walls", "tokens", "tiles", "regions", "levels"),
    "tokens": ("delta",),
    "delta": ("items", "effects"),
    "regions": ("behaviors",),
    "actors": ("items", "effects"),
}
BLOCK_BYTES = 4096
RECORDS_IN_TABLE = 8000


def records(collection, document, parent=""):
    """Returns a document and its children by their keys. A parent keeps only the ids of its children."""
    key, own, found = parent + document["_id"], dict(document), {}
    for field in EMBEDDED.get(collection.rpartition(".")[2], ()):
        if children := document.get(field):
            own[field] = [it["_id"] for it in children] if isinstance(children, list) else children["_id"]
            for child in children if isinstance(children, list) else [children]:
                found |= records(f"{collection}.{field}", child, f"{key}.")
    return {f"!{collection}!{key}".encode(): json.dumps(own).encode()} | found


def write_pack(folder, collection="scenes", documents=(), recent=None):
    """Writes the documents into tables, and then the `recent` records into the journal. There, None deletes a key."""
    folder.mkdir(parents=True)
    stored = {key: value for document in documents for key, value in records(collection, document).items()}
    edit = b"\x01" + counted(b"leveldb.BytewiseComparator") + b"\x02\x02\x03" + varint(9999) + b"\x04" + varint(1)
    entries, number = iter(sorted(stored.items())), 10
    while batch := [(key + struct.pack("<Q", 1 << 8 | 1), value) for key, value in islice(entries, RECORDS_IN_TABLE)]:
        size = (folder / f"{number:06}.ldb").write_bytes(table(batch))
        edit += b"\x07\x01" + varint(number) + varint(size) + counted(batch[0][0]) + counted(batch[-1][0])
        number += 1
    (folder / "MANIFEST-000001").write_bytes(journal([edit]))
    (folder / "CURRENT").write_bytes(b"MANIFEST-000001\n")
    (folder / "000002.log").write_bytes(journal_of(recent or {}))
    return folder


def write_package(folder, kind="world", **manifest):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{kind}.json").write_text(json.dumps({"id": folder.name, "title": folder.name.title(), **manifest}))
    return folder


def write_world(folder, scenes, actors=(), recent=None, **manifest):
    write_pack(folder / "data" / "scenes", "scenes", scenes, recent)
    write_pack(folder / "data" / "actors", "actors", actors)
    return write_package(folder, **manifest)


def journal_of(writes, first_sequence=2):
    return journal(
        struct.pack("<QI", sequence, 1)
        + (b"\0" + counted(key) if value is None else b"\1" + counted(key) + counted(value))
        for sequence, (key, value) in enumerate(writes.items(), first_sequence)
    )


def journal(batches):
    out = bytearray()
    for rest in batches:
        is_first = True
        while rest:
            if (room := JOURNAL_BLOCK - len(out) % JOURNAL_BLOCK - 7) < 0:
                out += bytes(room + 7)
                continue
            part, rest = rest[:room], rest[room:]
            kind = bytes([(2 if rest else 1) if is_first else (3 if rest else 4)])
            out += struct.pack("<IH", checksum(kind + part), len(part)) + kind + part
            is_first = False
    return bytes(out)


def table(entries):
    out, index, waiting, size = bytearray(), [], [], 0

    def add_block(pairs):
        body = b"".join(b"\0" + varint(len(key)) + varint(len(value)) + key + value for key, value in pairs)
        stored = bytes(cramjam.snappy.compress_raw(body + struct.pack("<II", 0, 1))) + b"\1"
        handle = varint(len(out)) + varint(len(stored) - 1)
        out.extend(stored + struct.pack("<I", checksum(stored)))
        return handle

    for key, value in entries:
        waiting.append((key, value))
        size += len(key) + len(value)
        if size >= BLOCK_BYTES or key == entries[-1][0]:
            index.append((key, add_block(waiting)))
            waiting, size = [], 0
    handles = add_block([]) + add_block(index)
    return bytes(out) + handles.ljust(40, b"\0") + TABLE_MAGIC


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def counted(data):
    return varint(len(data)) + data
