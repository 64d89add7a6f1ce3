"""From a scene's raw JSON to its documents. One that cannot be read is left out, with a warning that names it."""

from typing import Any, TypeVar

from pydantic import ValidationError

from oslona_bridge.basics.errors import Phrase, UserError, first_problem, phrase
from oslona_bridge.basics.fields import Json
from oslona_bridge.basics.limits import MAX_DOCUMENTS
from oslona_bridge.foundry.documents import Document, SceneDocument

D = TypeVar("D", bound=Document)

LONGEST_NAME = 60
"""A warning shows this many characters of a document's id or name."""
_NOUNS = {
    "walls": phrase("noun_wall"),
    "tokens": phrase("noun_token"),
    "tiles": phrase("noun_tile"),
    "regions": phrase("noun_region"),
    "levels": phrase("noun_level"),
}


def scene_document(source: Json, warnings: list[Phrase]) -> SceneDocument:
    """Returns the scene's own fields. A scene that cannot be read, or that holds too much, is refused whole."""
    for collection in MAX_DOCUMENTS:
        documents = source.get(collection)
        if documents is not None and not isinstance(documents, list):
            raise UserError("collection_not_list", kind=_NOUNS[collection])
        check_count(collection, len(documents or ()))
    remarks: list[Phrase] = []
    try:
        document = SceneDocument.model_validate(source, context=remarks)
    except ValidationError as error:
        raise UserError("scene_unreadable", cause=first_problem(error)) from None
    warnings += (phrase("in_scene", cause=remark) for remark in remarks)
    return document


def check_count(collection: str, count: int) -> None:
    if count > MAX_DOCUMENTS[collection]:
        raise UserError("too_many_documents", kind=_NOUNS[collection], count=count, most=MAX_DOCUMENTS[collection])


def by_id(collection: str, sources: list[Any], warnings: list[Phrase]) -> dict[str, Json]:
    """Returns each document under an id of its own. Map editors leave ids out, or repeat them."""
    found: dict[str, Json] = {}
    for number, source in enumerate(sources, 1):
        if not isinstance(source, dict):
            warnings.append(phrase("not_a_document", kind=_NOUNS[collection], number=number))
            continue
        own = source.get("_id")
        key = str(own) if isinstance(own, str | int) and own != "" else f"{collection[:-1]}-{number}"
        while key in found:
            key += f"-{number}"
        found[key] = source
    return found


def validated(model: type[D], collection: str, sources: Json, warnings: list[Phrase]) -> dict[str, D | None]:
    """Returns the document for each id, or None where it was deleted or cannot be read."""
    if not sources:
        return {}
    documents: dict[str, D | None] = dict.fromkeys(sources)
    for key, source in sources.items():
        if source is None:
            continue
        remarks: list[Phrase] = []
        try:
            documents[key] = model.model_validate(
                source if source.get("_id") == key else {**source, "_id": key}, context=remarks
            )
        except ValidationError as error:
            remarks = [phrase("document_skipped", cause=first_problem(error))]
        if remarks:
            label = _label(key, source.get("name"))
            warnings += (phrase("in_document", kind=_NOUNS[collection], name=label, cause=it) for it in remarks)
    return documents


def _label(key: str, name: object) -> str:
    return key[:LONGEST_NAME] + (f" ({name[:LONGEST_NAME]})" if isinstance(name, str) and name else "")
