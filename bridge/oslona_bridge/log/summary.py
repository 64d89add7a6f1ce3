"""How often cover mattered, and which obstacles the GM keeps overruling."""

import sqlite3

from oslona_bridge.basics.fields import Json
from oslona_bridge.log.reading import Filter

MOST_OBSTACLES = 5


def summary(db: sqlite3.Connection, chosen: Filter) -> Json:
    where, values = chosen.where(), dict(chosen)
    sides = db.execute(
        f"""SELECT iif(target_is_player, 'players', 'monsters') AS side, count(*) AS rolls,
            count(nullif(degree, 'none')) AS covered, sum(changed_outcome) AS changed, sum(overridden) AS overridden,
            sum(status = 'unchecked') AS unchecked
        FROM decisions WHERE {where} GROUP BY target_is_player ORDER BY target_is_player DESC""",
        values,
    )
    # The tag that would settle an obstacle is the degree that it was most often changed to.
    overruled = db.execute(
        f"""SELECT scene, obstacle, kind, name, sum(times) AS times, max(times) AS agreed, tag, ruled, example FROM (
            SELECT game, scene, obstacle, obstacle_kind AS kind, obstacle_name AS name, degree AS tag, ruled,
                count(*) AS times, max(number) AS example
            FROM decisions WHERE {where} AND overridden AND obstacle IS NOT NULL AND degree != ruled
            GROUP BY game, scene, obstacle, degree
        ) GROUP BY game, scene, obstacle ORDER BY times DESC, example DESC LIMIT {MOST_OBSTACLES}""",
        values,
    )
    return {"sides": [dict(row) for row in sides], "overruled": [dict(row) for row in overruled]}
