"""A scene's units are free text, in any language."""

_FEET = (
    "ft feet foot ' st stopa stopy stóp stop pi pie pies pied pieds piede piedi pé pés pes fuß fuss voet fot fod "
    "jalka jalkaa láb фт фут фута футов футы футів 尺 英尺 呎 フィート 피트"
)
_METRES = (
    "m mt mts meter meters metre metres mètre mètres metr metra metry metrów metrow metro metros metri metern "
    "м метр метра метров метры метрів 米 メートル 미터"
)
_YARDS = "yd yds yard yards jard jardy jardów yarda yardas ярд ярдов"

_FEET_PER_UNIT = {
    word.casefold(): feet for words, feet in ((_FEET, 1.0), (_METRES, 5 / 1.5), (_YARDS, 3.0)) for word in words.split()
}


def feet_per_unit(units: str | None) -> float | None:
    """Returns the feet in one unit, or None if it is not known. As in the book, 1.5 m is 5 ft."""
    return _FEET_PER_UNIT.get((units or "").strip().rstrip(".").casefold())
