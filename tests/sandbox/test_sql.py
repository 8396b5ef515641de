import pytest

from trailtext.clock import Deadline
from trailtext.errors import Invalid
from trailtext.sandbox.limits import Limits
from trailtext.sandbox.sql import query

FIRES = [
    {"name": "Alder", "acres": 1200, "crossings": [{"fromMile": 2408}]},
    {"name": "O'Neil", "acres": None, 'odd"key': 1},
]
ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) "


def ask(statement, *parameters, **tables):
    limits = Limits(sql_s=0.2, table_rows=100)
    return query(statement, parameters, tables or {"f": FIRES}, limits, Deadline.after(60))


def test_rows_may_differ_in_their_keys_and_hold_lists():
    statement = """SELECT name, json_extract(crossings, '$[0].fromMile') AS mile, sqrt(acres / 12)
                   AS side, rank() OVER (ORDER BY name) AS place FROM f"""
    assert ask(statement) == [
        {"name": "Alder", "mile": 2408, "side": 10, "place": 1},
        {"name": "O'Neil", "mile": None, "side": None, "place": 2},
    ]


@pytest.mark.parametrize(
    "call", ["concat(name, 1)", "CONCAT_WS(',', name)", "string_agg(name, ',')"]
)
def test_a_function_that_lambdas_sqlite_may_lack_is_refused_everywhere(call):
    with pytest.raises(Invalid, match="group_concat"):
        ask(f"SELECT {call} FROM f")


def test_text_travels_as_a_parameter():
    assert ask('SELECT "odd""key" AS odd FROM f WHERE name = ?', "O'Neil") == [{"odd": 1}]


def test_an_empty_table_answers_with_no_rows_whatever_columns_are_asked_for():
    assert ask("SELECT count(*) AS n, max(acres) AS most FROM f", f=[]) == [{"n": 0, "most": None}]
    joined = "SELECT f.name, until FROM f LEFT JOIN c ON c.name = f.name WHERE acres > 1"
    assert ask(joined, f=FIRES, c=[]) == [{"name": "Alder", "until": None}]


def test_double_quotes_inside_text_and_comments_name_no_column():
    statement = """SELECT max("acres"), 'a "b"' AS "it's" /* "c" */ FROM "f" -- "d\""""
    assert ask(statement) == [{'max("acres")': 1200, "it's": 'a "b"'}]
    assert ask('SELECT name FROM f WHERE "two words" < 5', f=[]) == []


@pytest.mark.parametrize("test", ['= "Alder"', 'LIKE "Ald%"', 'IN ("Elm", "Alder")'])
def test_text_in_double_quotes_still_works_where_it_can_only_be_text(test):
    assert ask(f"SELECT acres FROM f WHERE name {test}") == [{"acres": 1200}]


def test_columns_of_one_name_are_all_kept():
    pairs = "SELECT a.name, b.name, 1 AS name_2 FROM f a JOIN f b ON a.name < b.name"
    assert ask(pairs) == [{"name": "Alder", "name_3": "O'Neil", "name_2": 1}]


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("DROP TABLE f", "read-only"),
        ("UPDATE f SET acres = 0", "read-only"),
        ("ATTACH ':memory:' AS other", "read-only"),
        ("PRAGMA hard_heap_limit = 1", "read-only"),
        ("SELECT zeroblob(1000)", "not authorized"),
        ("SELECT 1; SELECT 2", "one statement"),
        (ENDLESS + "SELECT count(*) FROM n", "time limit of 0.2 s"),
        (ENDLESS + "SELECT i FROM n", "limit is 100 rows"),
        (ENDLESS + "SELECT group_concat(i) FROM (SELECT i FROM n LIMIT 60000)", "too big"),
        ("SELECT x'00'", "blob"),
        ("SELECT size FROM f", "f has name, acres"),
        ('SELECT name FROM f WHERE "distance" < 5', "no such column: distance. f has name"),
        ("SELECT 'it''s' FROM f /* ' */ ORDER BY \"a`b\"", "no such column: a`b"),
        ('SELECT 1 FROM f a JOIN f b ON a.name = "nme"', "no such column: nme"),
        ('SELECT name FROM f WHERE acres >= "most"', "single quotes"),
        ("SELECT * FROM fires", "as a keyword"),
    ],
)
def test_a_refused_query_says_why(statement, expected):
    with pytest.raises(Invalid, match=expected):
        ask(statement)
