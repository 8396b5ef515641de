"""One read-only SQLite query over rows, in a database that lasts as long as the query."""

import math
import re
import sqlite3
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from difflib import get_close_matches
from functools import partial
from itertools import count
from typing import Any

import orjson

from trailtext.clock import Deadline
from trailtext.errors import Invalid
from trailtext.sandbox.limits import Limits
from trailtext.sandbox.tables import Row

MAX_HEAP_BYTES = 256 << 20
MAX_CELL_BYTES = 250_000  # the deadline is not checked inside a function, so each must be quick
MAX_RESULT_BYTES = 64 << 20
_CHECK_EVERY_STEPS = 200

_READS = (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_RECURSIVE)
# Nothing newer than SQLite 3.40, which may be Lambda's.
_BUILT_IN = """
    abs avg char coalesce count cume_dist date datetime dense_rank first_value format glob
    group_concat ifnull iif instr json json_array json_array_length json_extract json_group_array
    json_group_object json_object json_type julianday lag last_value lead length like lower ltrim
    max min nth_value ntile nullif percent_rank printf rank replace round row_number rtrim sign
    strftime substr substring sum time total trim typeof unicode unixepoch upper -> ->>
"""
# SQLite has these only if it was built with them.
_MATHS: dict[str, Callable[..., float]] = {
    **{name: getattr(math, name) for name in ("sqrt", "pow", "exp", "log10", "floor", "ceil")},
    **{name: getattr(math, name) for name in ("sin", "cos", "asin", "acos", "atan2", "radians")},
    "power": math.pow,
    "ln": math.log,
}
LIKE_A_COLUMN = 0.8  # one letter off
_FUNCTIONS = {*_BUILT_IN.split(), *_MATHS}
# A name in double quotes, or else one of the things inside which a double quote means nothing.
_QUOTING = re.compile(
    r"""  "(?P<name>(?:[^"]|"")*)" | '[^']*' | `[^`]*` | \[[^]]*] | --[^\n]* | /\*.*?(?:\*/|$)  """,
    re.VERBOSE | re.DOTALL,
)
# Where a quoted word that names no column can only be meant as text: name = "Alder".
_BEFORE_TEXT = re.compile(
    r"""(?:(?<![<>])=|<>|\|\||\b(?:like|glob|then|else)|\bin\s*\((?:\s*"[^"]*"\s*,)*)\s*$""",
    re.IGNORECASE,
)


def query(
    statement: str,
    parameters: Sequence[Any],
    tables: Mapping[str, list[Row]],
    limits: Limits,
    deadline: Deadline,
) -> list[Row]:
    deadline = deadline.within(limits.sql_s)
    with closing(sqlite3.connect(":memory:")) as database:
        try:
            database.execute(f"PRAGMA hard_heap_limit = {MAX_HEAP_BYTES}")
            database.execute("PRAGMA temp_store = MEMORY")
            columns_of = _columns(statement, tables)
            for name, columns in columns_of.items():
                _load(database, name, columns, tables[name])
            _lock(database, deadline)
            known = [column.lower() for columns in columns_of.values() for column in columns]
            strict = _QUOTING.sub(partial(_strictly_quoted, known), statement)
            database.execute(f"EXPLAIN {strict}", parameters)
            return _fetch(database.execute(statement, parameters), limits.table_rows)
        except MemoryError:
            raise Invalid("The query ran past the memory limit. Filter before joining.") from None
        except (sqlite3.Error, OverflowError, ValueError) as error:
            raise Invalid(_explained(str(error), tables, limits)) from None


def _strictly_quoted(columns: Sequence[str], found: re.Match[str]) -> str:
    """SQLite takes an unknown name in double quotes for text, and refuses one in backticks."""
    name = _name_in(found)
    if name is None:
        return found[0]
    is_misspelt = name.islower() and get_close_matches(name, columns, cutoff=LIKE_A_COLUMN)
    if _BEFORE_TEXT.search(found.string, 0, found.start()) and not is_misspelt:
        return found[0]
    return " `" + name.replace("`", "``") + "` "


def _name_in(found: re.Match[str]) -> str | None:
    return found["name"] and found["name"].replace('""', '"')


def _columns(statement: str, tables: Mapping[str, list[Row]]) -> dict[str, list[str]]:
    """No rows means no known columns, so an empty table is given any that the query may want."""
    known = {name: _keys(rows) for name, rows in tables.items()}
    taken = {column.lower() for columns in known.values() for column in columns}
    quoted = filter(None, map(_name_in, _QUOTING.finditer(statement.lower())))
    words = {*re.findall(r"\w+", statement.lower()), *quoted} - taken
    wanted = sorted({*words, *re.findall(r"\.(\w+)", statement.lower()), "shape"})
    return {name: columns or wanted for name, columns in known.items()}


def _keys(rows: list[Row]) -> list[str]:
    return list(dict.fromkeys(key for keys in dict.fromkeys(map(tuple, rows)) for key in keys))


def _load(database: sqlite3.Connection, name: str, columns: list[str], rows: list[Row]) -> None:
    database.execute(f"CREATE TABLE {_quoted(name)} ({', '.join(map(_quoted, columns))})")
    database.executemany(
        f"INSERT INTO {_quoted(name)} VALUES ({', '.join('?' * len(columns))})",
        ([_cell(row.get(column)) for column in columns] for row in rows),
    )
    database.commit()


def _cell(value: Any) -> Any:
    return orjson.dumps(value).decode() if isinstance(value, dict | list) else value


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _lock(database: sqlite3.Connection, deadline: Deadline) -> None:
    for name, function in _MATHS.items():
        database.create_function(name, -1, _null_safe(function), deterministic=True)
    database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MAX_CELL_BYTES)
    database.setlimit(sqlite3.SQLITE_LIMIT_LIKE_PATTERN_LENGTH, 200)
    database.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)
    database.set_authorizer(_authorize)
    database.set_progress_handler(lambda: deadline.passed, _CHECK_EVERY_STEPS)


def _null_safe(function: Callable[..., float]) -> Callable[..., float | None]:
    return lambda *numbers: None if None in numbers else function(*numbers)


def _authorize(action: int, _table: str | None, name: str | None, *_: str | None) -> int:
    allowed = name in _FUNCTIONS if action == sqlite3.SQLITE_FUNCTION else action in _READS
    return sqlite3.SQLITE_OK if allowed else sqlite3.SQLITE_DENY


def _fetch(cursor: sqlite3.Cursor, max_rows: int) -> list[Row]:
    names = _distinct([column[0] for column in cursor.description or ()])
    rows: list[Row] = []
    size = 0
    for cells in cursor:
        size += 50 * len(cells) + sum(len(cell) for cell in cells if isinstance(cell, str))
        if len(rows) == max_rows or size > MAX_RESULT_BYTES:
            raise Invalid(f"The result is too large: the limit is {max_rows:,} rows. Narrow it.")
        if bytes in map(type, cells):
            raise Invalid("A blob cannot be returned. Select text or numbers.")
        rows.append(dict(zip(names, cells, strict=True)))
    return rows


def _distinct(names: list[str]) -> list[str]:
    """A row is a dict, so a second `name` becomes `name_2`."""
    distinct: list[str] = []
    for name in names:
        numbered = (f"{name}_{number}" for number in count(2))
        free = (one for one in numbered if one not in names and one not in distinct)
        distinct.append(next(free) if name in distinct else name)
    return distinct


def _explained(error: str, tables: Mapping[str, list[Row]], limits: Limits) -> str:
    if error == "interrupted":
        return f"The query ran past the time limit of {limits.sql_s:g} s. Narrow it."
    if error in ("not authorized", "authorization denied"):
        return "SQL is read-only here. Use one SELECT."
    if re.search(r"function: (concat|concat_ws|string_agg)$", error, re.IGNORECASE):
        return "That function is not offered. Join text with || or group_concat."
    if error.startswith("no such table"):
        return f"{error[:100]}. Name each table as a keyword: sql('SELECT * FROM t', t=layerId)."
    if error.startswith("no such column"):
        known = "; ".join(f"{name} has {', '.join(_keys(rows))}" for name, rows in tables.items())
        return f"{error[:100]}. {known[:250]}. Text goes in 'single quotes'."
    return error[:200]
