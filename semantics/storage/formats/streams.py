"""A file of vectors as a stream of blocks, unpacked as it is read, however large it is."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

from semantics.errors import InputError
from semantics.files.unpack import Member

BLOCK = 1 << 21
_REFUSED = {
    rb"\x80[\x02-\x05]|ccopy_?reg\n": "This is a pickled model, such as gensim's save() writes. A "
    "pickle can run any code, so it is never opened here. If you trust it, load it in gensim, call "
    "save_word2vec_format('vectors.txt') on the vectors (model.wv), and import that file.",
    rb"\xba\x16\x4f\x2f": "This is a whole fastText model. Import its .vec file instead.",
    rb"\x93NUMPY": "This is a NumPy array, which has no words. Save it in word2vec format.",
}


@dataclass
class Stream:
    name: str
    head: bytes  # the first block
    rest: Any
    done: Callable[[], float]
    encoding: str | None  # if the user has named it

    def blocks(self) -> Iterator[bytes]:
        yield self.head
        while block := self.rest.read(BLOCK):
            yield block


@contextmanager
def opened(member: Member, encoding: str | None) -> Iterator[Stream]:
    with member.open() as (file, done):
        stream = Stream(PurePosixPath(member.name).name, file.read(BLOCK), file, done, encoding)
        if not stream.head.strip():
            raise InputError(f"“{stream.name}” is empty. Choose another file.")
        for pattern, message in _REFUSED.items():
            if re.match(pattern, stream.head):
                raise InputError(message)
        yield stream
