"""Turn texts into a model's token ids."""

from collections.abc import Callable
from functools import cached_property
from itertools import combinations, groupby
from pathlib import Path
from typing import Any

import orjson
from tokenizers import Tokenizer

from graphify.support.encoding import valid_unicode

_MAX_TOKENS = 512
_SHORT = 1000  # characters, of all the texts together
_SHORTCUTS = 2  # after these, the process is taken to be one that goes on embedding


class TokenizerFile:
    """A `tokenizer.json`.

    Loading a whole vocabulary is slow, and a multilingual one takes longer than all the rest of a recall. So a first
    query is cut up with only the pieces that occur in it, which gives the same tokens.
    """

    def __init__(self, file: Path) -> None:
        self._json = file.read_bytes()
        self._shortcuts = _SHORTCUTS

    def ids(self, texts: list[str]) -> list[list[int]]:
        """Return the token ids of each text, cut off at what a model reads."""
        texts = [valid_unicode(text) for text in texts]  # half a surrogate pair would be refused
        if self._shortcuts and sum(map(len, texts)) <= _SHORT:
            self._shortcuts -= 1
            settings = orjson.loads(self._json)
            if shortcut := _shortcut_for(settings):
                return shortcut(settings, texts)
        self._shortcuts = 0
        return [self._whole.encode(text).ids for text in texts]

    def words(self, text: str) -> tuple[list[int], list[tuple[str, slice]]]:
        """Return a text's token ids, and each of its words with the places of its tokens among those."""
        text = valid_unicode(text)
        encoding = self._whole.encode(text)
        offsets = encoding.offsets
        found = []
        for number, group in groupby(enumerate(encoding.word_ids), key=lambda token: token[1]):
            places = [place for place, _ in group]
            if number is not None:  # the marks round a text belong to no word
                start, end = offsets[places[0]][0], offsets[places[-1]][1]
                found.append((text[start:end], slice(places[0], places[-1] + 1)))
        return encoding.ids, found

    @cached_property
    def _whole(self) -> Tokenizer:
        return _tokenizer(self._json)


def _shortcut_for(settings: dict[str, Any]) -> Callable[[dict[str, Any], list[str]], list[list[int]]] | None:
    """Return the way for this kind of tokeniser, or None for an unusual one."""
    model = settings["model"]
    has_extra_tokens = any(token["id"] >= len(model["vocab"]) for token in settings["added_tokens"])
    if has_extra_tokens or model.get("byte_fallback") or not (settings["normalizer"] and settings["pre_tokenizer"]):
        return None
    return {"Unigram": _by_own_unigrams, "WordPiece": _by_own_word_pieces}.get(model.get("type"))


def _by_own_word_pieces(settings: dict[str, Any], texts: list[str]) -> list[list[int]]:
    model = settings["model"]
    names = [model["unk_token"], *(token["content"] for token in settings["added_tokens"])]
    special = {name: model["vocab"][name] for name in names}
    bare = _tokenizer(orjson.dumps(settings | {"model": model | {"vocab": special}}))
    seen = {word for text in texts for word in _as_the_model_sees(bare, text).split("\n")}
    short = [word for word in seen if len(word) <= model["max_input_chars_per_word"]]  # a longer one is unknown
    prefix = model["continuing_subword_prefix"]
    possible = {
        (prefix if start else "") + word[start:end]
        for word in short
        for start, end in combinations(range(len(word) + 1), 2)
    }
    kept = {piece: model["vocab"][piece] for piece in possible if piece in model["vocab"]}
    small = _tokenizer(orjson.dumps(settings | {"model": model | {"vocab": kept | special}}))
    return [small.encode(text).ids for text in texts]


def _by_own_unigrams(settings: dict[str, Any], texts: list[str]) -> list[list[int]]:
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
