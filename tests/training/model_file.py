"""Writes the container of core/stage/model.c.

GLib's Python bindings cannot be installed beside PyTorch without building them, so this serialises
the few types of GVariant that a model has."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

NUMBERS = {"y": "u1", "i": "<i4", "u": "<u4", "d": "<f8"}
ALIGNMENTS = {"i": 4, "u": 4, "d": 8, "v": 8}


def member_types(structure: str) -> list[str]:
    members, depth, start = [], 0, 1
    for end, letter in enumerate(structure[1:-1], 2):
        depth += (letter == "(") - (letter == ")")
        if depth == 0 and letter != "a":
            members.append(structure[start:end])
            start = end
    return members


def with_offsets(body: bytes, ends: list[int]) -> bytes:
    size = next(size for size in (1, 2, 4) if len(body) + size * len(ends) < 256**size)
    return body + b"".join(end.to_bytes(size, "little") for end in ends)


def serialise(kind: str, value: Any) -> bytes:
    """A variant is a pair of a type and a value. Every structure must hold a string or an array."""
    if kind.removeprefix("a") in NUMBERS:
        return np.asarray(value).astype(NUMBERS[kind[-1]]).tobytes()
    if kind == "s":
        return str(value).encode() + b"\0"
    if kind == "v":
        return serialise(*value) + b"\0" + str(value[0]).encode()

    is_array = kind[0] == "a"
    members = [kind[1:]] * len(value) if is_array else member_types(kind)
    body, ends = b"", []
    for index, (member, item) in enumerate(zip(members, value, strict=True), 1):
        body += bytes(-len(body) % max(ALIGNMENTS.get(letter, 1) for letter in member))
        body += serialise(member, item)
        if is_array or (member not in NUMBERS and index < len(members)):
            ends.append(len(body))
    return with_offsets(body, ends if is_array else ends[::-1])


def write(
    path: Path,
    kind: str,
    classes: Sequence[str],
    credit: str,
    licence: str,
    payload: tuple[str, object],
) -> None:
    body = serialise("(sasssv)", (kind, classes, credit, licence, payload))
    header = b"agriseg-mdl\n" + (1).to_bytes(4, "little") + hashlib.md5(body).digest()
    path.with_suffix(".partial").write_bytes(header + body)
    path.with_suffix(".partial").replace(path)
