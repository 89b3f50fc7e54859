"""How the databases differ, as far as a tree's SQL is concerned."""

from dataclasses import dataclass, replace

from sqlglot import Dialects

# sqlglot also knows a few query languages that are not SQL.
_OF_SQLGLOT = {each.value for each in Dialects} - {"", "dax", "prql", "solr", "tableau"}
DIALECTS = sorted(_OF_SQLGLOT | {"mariadb"})


@dataclass(frozen=True)
class Database:
    """In each template, {0} is a column or a piece of SQL. An empty one means there is none."""

    # The name by which sqlglot knows it, if that is another.
    written_as: str = ""
    greatest: str = "GREATEST"
    has_booleans: bool = True
    has_infinity: bool = True
    has_zones: bool = True
    has_empty_text: bool = True
    # Whether ${x} is replaced before the statement is parsed, even inside quotes.
    has_variables: bool = False
    most_nested_cases: int | None = None
    # Whether a column holds values of any type, and dates as text.
    is_loosely_typed: bool = False

    # A number as a double. If empty, it is sqlglot's cast.
    double: str = ""
    # The double that is printed for it, where Python's drivers fetch numbers as text.
    printed_double: str = ""
    without_nan: str = "CASE WHEN {0} = {0} THEN {0} END"

    text: str = "{0}"
    trim: str = "TRIM({0})"
    # Text that equals only the same characters, whatever the column's collation.
    binary: str = "{0}"
    ignores_trailing_spaces: bool = False
    # Whether LOWER may leave letters such as É as they are, depending on the locale.
    lower_needs_help: bool = False

    # Conditions on a cell. Some databases raise an error for what is no number or no date.
    # These are for the others, which would take it for 0 or for NULL.
    is_no_number: str = ""
    is_no_date: str = ""
    is_text: str = ""
    is_zoned: str = ""


_USUAL = Database()
# In these, NaN equals itself and is above every number.
_ORDERED_NAN = Database(without_nan="NULLIF({0}, CAST('NaN' AS DOUBLE))")
_LIKE_POSTGRES = Database(without_nan="NULLIF({0}, 'NaN')")
_TRIMS_ALL_WHITESPACE = Database(trim="TRIM({0}, ' ')")
_MYSQL = Database(
    written_as="mysql",
    has_infinity=False,
    has_zones=False,
    double="{0} + 0e0",
    printed_double="CAST({0} AS CHAR) + 0e0",
    without_nan="{0}",
    text="CONVERT({0} USING utf8mb4)",
    binary="CAST({0} AS BINARY)",
    is_no_number="CAST({0} AS CHAR) NOT REGEXP '^ *[-+]?[0-9]*[.]?[0-9]+([eE][-+]?[0-9]+)? *$'",
    is_no_date="CAST({0} AS CHAR) NOT REGEXP '^[0-9]{{4}}(-[0-9][0-9]){{2}}([ T][0-9:.]+)?$'",
    is_text="CHARSET({0}) <> 'binary'",
)
_TRANSACT_SQL = Database(
    has_booleans=False,
    has_infinity=False,
    most_nested_cases=10,
    without_nan="{0}",
    trim="LTRIM(RTRIM({0}))",
    binary="{0} COLLATE Latin1_General_100_BIN2",
    ignores_trailing_spaces=True,
)
_HIVE = replace(
    _ORDERED_NAN,
    has_variables=True,
    is_no_number="{0} IS NOT NULL AND CAST({0} AS DOUBLE) IS NULL",
    is_no_date="{0} IS NOT NULL AND CAST({0} AS TIMESTAMP) IS NULL",
)
_SPARK = replace(_HIVE, is_text="TYPEOF({0}) = 'string'")

_DATABASES = {
    "sqlite": Database(
        greatest="MAX",
        has_booleans=False,
        is_loosely_typed=True,
        double="CAST({0} AS REAL)",
        without_nan="{0}",
        # The comparison turns text into a number only if all of it spells one.
        is_no_number="{0} <> CAST({0} AS NUMERIC)",
        is_no_date="{0} NOT GLOB '????-??-??*'",
        is_text="TYPEOF({0}) = 'text'",
        is_zoned="SUBSTR({0}, 12) GLOB '*[^0-9:.]*'",
    ),
    "duckdb": replace(
        _LIKE_POSTGRES,
        double="{0}::DOUBLE",
        text="{0}::TEXT",
        trim="TRIM({0}, ' ')",
        is_text="TYPEOF({0}) = 'VARCHAR'",
        is_zoned="TYPEOF({0}) = 'TIMESTAMP WITH TIME ZONE'",
    ),
    "postgres": replace(
        _LIKE_POSTGRES,
        double="{0}::float8",
        printed_double="{0}::text::float8",
        text="{0}::text",
        lower_needs_help=True,
        is_text="pg_typeof({0})::text IN ('text', 'character varying', 'character')",
        is_zoned="pg_typeof({0})::text = 'timestamp with time zone'",
    ),
    "oracle": Database(
        has_booleans=False,
        has_empty_text=False,
        double="TO_BINARY_DOUBLE({0})",
        without_nan="NANVL({0}, NULL)",
    ),
    "exasol": Database(has_zones=False, has_empty_text=False, without_nan="{0}"),
    "teradata": Database(has_booleans=False, without_nan="{0}"),
    "tsql": _TRANSACT_SQL,
    "fabric": replace(_TRANSACT_SQL, binary="{0} COLLATE Latin1_General_100_BIN2_UTF8"),
    "hive": replace(_HIVE, has_zones=False),
    "spark2": _HIVE,
    **dict.fromkeys(["spark", "databricks"], _SPARK),
    **dict.fromkeys(["mysql", "mariadb"], _MYSQL),
    **dict.fromkeys(["materialize", "redshift", "risingwave", "snowflake"], _LIKE_POSTGRES),
    **dict.fromkeys(["athena", "bigquery", "dune", "presto", "trino"], _TRIMS_ALL_WHITESPACE),
    **dict.fromkeys(["doris", "druid", "starrocks"], Database(has_zones=False)),
    **dict.fromkeys(["dremio", "drill"], replace(_ORDERED_NAN, has_zones=False)),
}


def database(dialect: str) -> Database:
    return _DATABASES.get(dialect, _USUAL)
