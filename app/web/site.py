"""The web application: its addresses, and what is shared between requests."""

import logging
import mimetypes
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path

import duckdb
import msgspec
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import FileResponse, HTMLResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from ...core.archive import Archive
from ...core.errors import PodfactsError, describe
from ...core.files import digest
from ...graph.warehouse.published import NotFoundError, NothingPublishedError, Row, open_published
from . import episodes, pages
from .answers import Answer
from .guard import Guard
from .links import VoiceLinks
from .relearning import Relearning
from .rendering import TEMPLATES

log = logging.getLogger(__name__)

_PAGES = {
    "/": pages.search,
    "/episodes": pages.episode_list,
    "/episodes/{key}": pages.episode,
    "/about": pages.entity_list,
    "/about/{key}": pages.entity,
    "/review": pages.review,
}
_LARGEST_ANSWER = 10_000


def build_site(archive: Archive) -> Starlette:
    site = _Site(archive)
    routes = [
        *(Route(path, partial(site.page, page)) for path, page in _PAGES.items()),
        Route("/episodes/{key}/words", site.words),
        Route("/episodes/{key}/audio", site.audio),
        Route("/status", site.status),
        Route("/answers", site.answer, methods=["POST"]),
        Mount("/static", StaticFiles(directory=Path(__file__).parent / "static")),
    ]
    failures = (PodfactsError, OSError, duckdb.Error, HTTPException)
    return Starlette(
        routes=routes,
        middleware=[Middleware(Guard)],
        exception_handlers=dict.fromkeys(failures, site.failure),
        lifespan=site.lifespan,
    )


class _Site:
    def __init__(self, archive: Archive) -> None:
        self._archive, self._relearning, self._links = archive, Relearning(archive), VoiceLinks(archive)

    @asynccontextmanager
    async def lifespan(self, _: Starlette) -> AsyncIterator[None]:
        self._links.current(patience_s=0)
        yield
        if self._relearning.busy:
            log.info("Applying your last answers before stopping.")
            await run_in_threadpool(self._relearning.wait)

    def page(self, page: Callable[[pages.Visit], Row], request: Request) -> Response:
        # Both are taken before the database is opened, so that a publication in between is never missed.
        version, pending = self._version(), self._relearning.pending
        with open_published(self._archive) as published:
            values = page(pages.Visit(request, self._archive, published, self._links, pending))
        return _html(page.__name__, request, values | {"version": version})

    def words(self, request: Request) -> Response:
        with open_published(self._archive) as published:
            return _json(episodes.word_times(published, request.path_params["key"]))

    def audio(self, request: Request) -> Response:
        path = episodes.media_file(self._archive, request.path_params["key"])
        kind = mimetypes.guess_type(path)[0] or ""
        return FileResponse(path, media_type=kind if kind.startswith(("audio/", "video/")) else "audio/unknown")

    def status(self, _: Request) -> Response:
        return _json({"busy": self._relearning.busy, "error": self._relearning.error, "version": self._version()})

    async def answer(self, request: Request) -> Response:
        if int(request.headers.get("content-length", _LARGEST_ANSWER)) >= _LARGEST_ANSWER:
            raise HTTPException(413, f"An answer states its length, and is under {_LARGEST_ANSWER:,} bytes.")
        try:
            answer = msgspec.json.decode(await request.body(), type=Answer, strict=False)
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise PodfactsError(f"That is not an answer: {error}.") from error
        return _json({"message": await run_in_threadpool(self._relearning.submit, answer)})

    def failure(self, request: Request, error: Exception) -> Response:
        message, status = describe(error), 400 if isinstance(error, PodfactsError) else 500
        if isinstance(error, HTTPException):
            message, status = error.detail, error.status_code
        elif isinstance(error, NotFoundError):
            status = 404
        elif isinstance(error, duckdb.Error):
            message = f"The database cannot be read ({message}). To rebuild it, delete it and run: podfacts ingest"
        if request.method == "POST":
            return _json({"message": message}, status)
        values = {"message": message, "home": self._archive.home, "version": self._version()}
        if isinstance(error, NothingPublishedError):
            return _html("empty", request, values)
        return _html("failure", request, values, status)

    def _version(self) -> str:
        """Changes whenever a page might."""
        file = self._archive.database.stat() if self._archive.database.exists() else None
        return digest(file and (file.st_ino, file.st_mtime_ns), self._links.version, self._relearning.pending)


def _html(template: str, request: Request, values: Row, status: int = 200) -> Response:
    def here(**changes: object) -> str:
        """This page's address with some parameters changed. None takes one away."""
        url = request.url.include_query_params(**changes)
        url = url.remove_query_params([name for name, value in changes.items() if value is None])
        return f"?{url.query}"

    shared = {"path": request.url.path, "asked": request.query_params, "here": here}
    return HTMLResponse(TEMPLATES.get_template(f"{template}.html").render(values | shared), status)


def _json(value: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(value), status, media_type="application/json")
