"""Turn texts into a model's token ids."""

from functools import cached_property
from pathlib import Path
from typing import Any

import orjson
from tokenizers import Tokenizer

_MAX_TOKENS = 512
_SHORT = 1000  # characters, of all the texts together
_SHORTCUTS = 2  # after these, the process is taken to be one that goes on embedding


class TokenizerFile:
    """A `tokenizer.json`.

    A multilingual vocabulary has a quarter of a million pieces, and takes longer to load than all the rest of a recall.
    So a first query is cut up with only the pieces that occur in it, which gives the same tokens.
    """

    def __init__(self, file: Path) -> None:
        self._json = file.read_bytes()
        self._shortcuts = _SHORTCUTS if b'"Unigram"' in self._json else 0

    def ids(self, texts: list[str]) -> list[list[int]]:
        """Return the token ids of each text, cut off at what a model reads."""
        texts = [text.encode(errors="replace").decode() for text in texts]  # half a surrogate pair would be refused
        if self._shortcuts and sum(map(len, texts)) <= _SHORT:
            self._shortcuts -= 1
            return self._by_own_pieces(texts)
        self._shortcuts = 0
        return [self._whole.encode(text).ids for text in texts]

    @cached_property
    def _whole(self) -> Tokenizer:
        return _tokenizer(self._json)

    def _by_own_pieces(self, texts: list[str]) -> list[list[int]]:
        settings = orjson.loads(self._json)
        vocabulary = settings["model"]["vocab"]
        special = {settings["model"]["unk_id"], *(token["id"] for token in settings["added_tokens"])}
        bare = _with_pieces(settings, vocabulary, sorted(special))
        seen = "\n".join(_as_the_model_sees(bare, text) for text in texts)
        kept = sorted(special.union([at for at, (piece, _) in enumerate(vocabulary) if piece in seen]))
        small = _with_pieces(settings, vocabulary, kept)
        encodings = [small.encode(text) for text in texts]
        # The marks that are put round a text have their true ids already.
        return [
            [token if part is None else kept[token] for token, part in zip(one.ids, one.sequence_ids, strict=True)]
            for one in encodings
        ]


def _tokenizer(json: bytes) -> Tokenizer:
    tokenizer = Tokenizer.from_buffer(json)
    tokenizer.no_padding()
    tokenizer.enable_truncation(_MAX_TOKENS)
    return tokenizer


def _with_pieces(settings: dict[str, Any], vocabulary: list[Any], kept: list[int]) -> Tokenizer:
    """Return the tokeniser with only some of its pieces, whose ids are then their places in `kept`."""
    model = settings["model"] | {"vocab": [vocabulary[at] for at in kept]}
    model["unk_id"] = kept.index(model["unk_id"])
    added = [token | {"id": kept.index(token["id"])} for token in settings["added_tokens"]]
    return _tokenizer(orjson.dumps(settings | {"model": model, "added_tokens": added}))


def _as_the_model_sees(tokenizer: Tokenizer, text: str) -> str:
    for special in tokenizer.get_added_tokens_decoder().values():
        text = text.replace(special.content, " ")  # a word starts after one
    text = tokenizer.normalizer.normalize_str(text)
    return "\n".join(word for word, _ in tokenizer.pre_tokenizer.pre_tokenize_str(text))
