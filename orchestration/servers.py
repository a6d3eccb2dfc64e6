"""Checking the addresses of Redis and PostgreSQL. No message repeats one, because it may hold a password."""

from contextlib import closing

import redis
import sqlalchemy
from dagster_postgres import DagsterPostgresStorage
from sqlalchemy.exc import ArgumentError, DBAPIError

from ..core.errors import PodfactsError

_TIMEOUT_S = 10
_ESCAPES = "In a password, write @ as %40, / as %2F and # as %23."


def reached_redis(address: str) -> str:
    try:
        if not address.startswith(("redis://", "rediss://")) or _has_stray_at(address):
            raise ValueError
        with closing(redis.Redis.from_url(address, socket_connect_timeout=_TIMEOUT_S)) as client:
            client.ping()
    except (ValueError, TypeError):
        raise PodfactsError(f"Write redis_url as redis://:PASSWORD@HOST:6379/0. {_ESCAPES}") from None
    except redis.RedisError as error:
        raise PodfactsError(f"Redis (redis_url) cannot be used: {error}") from None
    return address


def reached_postgres(address: str) -> str:
    """The address with the driver that Dagster brings. Its tables exist afterwards."""
    try:
        if not address.startswith(("postgres://", "postgresql://", "postgresql+")) or _has_stray_at(address):
            raise ValueError
        url = sqlalchemy.make_url(address).set(drivername="postgresql+psycopg2")
    except (ValueError, ArgumentError):
        raise PodfactsError(f"Write postgres_url as postgresql://USER:PASSWORD@HOST/DATABASE. {_ESCAPES}") from None
    engine = sqlalchemy.create_engine(url, poolclass=sqlalchemy.NullPool, connect_args={"connect_timeout": _TIMEOUT_S})
    try:
        has_tables = sqlalchemy.inspect(engine).has_table("job_ticks")
    except DBAPIError as error:
        cause = " ".join(str(error.orig).split())
        raise PodfactsError(f"PostgreSQL (postgres_url) cannot be used: {cause}") from None
    address = url.render_as_string(hide_password=False)
    if not has_tables:
        DagsterPostgresStorage(address)
    return address


def _has_stray_at(address: str) -> bool:
    """Part of the password would then be taken for the host, and be shown as that."""
    login = address.partition("://")[2].rpartition("@")[0]
    return any(mark in login for mark in "@/#?")
