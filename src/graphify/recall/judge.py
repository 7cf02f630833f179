"""Decide whether a query's passages are judged by the cross-encoder, and have each judged once."""

from collections.abc import Sequence
from pathlib import Path

from graphify.errors import GraphifyError
from graphify.index.database import Index
from graphify.models.model_files import ENGLISH_MODEL, RERANKER, is_here, model_folder
from graphify.models.reranker import load_reranker
from graphify.recall.auto_embed import model_for
from graphify.recall.confidence import is_lookup
from graphify.recall.fusion import Judge
from graphify.support import feedback


def judge_for(index: Index, root: Path, query: str) -> Judge | None:
    """Return the judge of passages for a query that the vault's model has read, or None if there is none for it.

    The model knows only English, and learnt from questions: a name or a few keywords are better ranked without it.
    """

    if is_lookup(query) or not is_here(RERANKER) or model_for(index, root).name != ENGLISH_MODEL:
        return None
    reranker = load_reranker(model_folder(RERANKER))
    known: dict[str, float] = {}
    has_failed = False

    def judge(texts: Sequence[str]) -> list[float] | None:
        nonlocal has_failed
        if not has_failed and (new := [text for text in dict.fromkeys(texts) if text not in known]):
            try:
                known.update(zip(new, reranker.scores(query, new), strict=True))
            except GraphifyError as error:
                feedback.warn(f"recall goes without reranking: {error}")
                has_failed = True
        return None if has_failed else [known[text] for text in texts]

    return judge
