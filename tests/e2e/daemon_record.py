"""What the daemon's tests ask of its database."""
import sqlite3
from contextlib import closing


def query(daemon, sql, *parameters):
    with closing(sqlite3.connect(f"file:{daemon.db}?mode=ro", uri=True, timeout=60)) as database:
        return database.execute(sql, parameters).fetchall()


def recorded_keys(daemon):
    return {key for key, in query(daemon, "SELECT key_bytes FROM audit_uses")}


def answer_count(daemon):
    return query(daemon, "SELECT coalesce(sum(answers), 0) FROM audit_uses")[0][0]
