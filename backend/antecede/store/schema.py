"""Brings a database to this version's schema, with Alembic."""

import logging
import time
from pathlib import Path

from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, Engine
from sqlalchemy.exc import DBAPIError

from alembic import command
from antecede.core.errors import InputError

log = logging.getLogger(__name__)

_PACKAGE = Path(__file__).resolve().parents[1]
_IN_WHEEL = _PACKAGE / "migrations"
MIGRATIONS = _IN_WHEEL if _IN_WHEEL.is_dir() else _PACKAGE.parents[1] / "alembic"
_MIGRATION_LOCK = 0x616E7465


def migrate(engine: Engine) -> None:
    """All or nothing, and one process at a time."""
    try:
        connection = engine.connect()
    except DBAPIError as error:
        raise InputError(f"Cannot open the database {engine.url}: {_cause(error)}.") from None
    with connection:
        if is_current(connection):
            return
        sqlite = connection.dialect.name == "sqlite"
        if sqlite:
            # SQLite alters a table by copying and dropping it, which must not cascade.
            connection.exec_driver_sql("PRAGMA foreign_keys = OFF")
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        else:
            connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})")
        try:
            config = Config(attributes={"connection": connection})
            config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
            command.upgrade(config, "head")
            connection.commit()
        finally:
            connection.invalidate()


def await_migration(engine: Engine) -> None:
    """Workers may start in any order, but only `serve` changes the schema."""
    told = None
    while True:
        try:
            with engine.connect() as connection:
                if is_current(connection):
                    return
            reason = "`antecede serve` has not yet migrated it"
        except DBAPIError as error:
            reason = _cause(error)
        if reason != told:
            log.warning("Waiting for the database %s: %s", engine.url, reason)
            told = reason
        time.sleep(0.5)


def _cause(error: DBAPIError) -> str:
    return str(error.orig).splitlines()[0]


def is_current(connection: Connection) -> bool:
    """Raises InputError for a database that a newer version has migrated."""
    scripts = ScriptDirectory(MIGRATIONS)
    revision = MigrationContext.configure(connection).get_current_revision()
    if revision and revision not in {script.revision for script in scripts.walk_revisions()}:
        raise InputError(
            f"The database was written by a newer version of Antecede (schema {revision}) and "
            "has been left untouched. Upgrade Antecede, or restore a backup from this version."
        )
    return revision == scripts.get_current_head()
