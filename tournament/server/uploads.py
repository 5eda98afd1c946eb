"""Reads one file from a request, and stops as soon as it is too large."""

import asyncio
import io
import re
import time
import zipfile
from collections import Counter
from collections.abc import AsyncGenerator, AsyncIterator, Callable
from contextlib import asynccontextmanager
from http import HTTPStatus
from typing import IO, NamedTuple

from pathvalidate import sanitize_filename
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import FormData, UploadFile
from starlette.formparsers import MultiPartException, MultiPartParser
from starlette.requests import ClientDisconnect, Request

from tournament.server.quotas import Quotas, megabytes, too_fast, too_large
from tournament.server.refusals import Refusal
from tournament.submissions.ignored import IGNORED_FOLDERS
from tournament.submissions.zips import MAX_ZIP_DEPTH, ZIP_ERRORS
from tournament.support.text import printable, shortened

SECONDS_TO_ARRIVE = 300

_WRAPPING_BYTES = 2**14  # What a form may add around its file.
_MAX_NAME_LENGTH = 60  # In letters, of up to four bytes each.
_SEPARATOR = re.compile(r"[/\\]")
# Each entry in a zip's list of files starts so. Counting these is quicker than reading the list.
_LISTED_FILE = b"PK\x01\x02"
_ONE_FILE = "Send one file, as the field `file` of a multipart form."


class Upload(NamedTuple):
    name: str  # One that every system allows.
    file: IO[bytes]
    size: int
    arrived_at: float  # When its last byte did.


class Uploads:
    """Receives people's files. It has no lock, as only the thread that answers requests uses it."""

    def __init__(self, quotas: Quotas) -> None:
        self._quotas = quotas
        self._in_progress: Counter[int] = Counter()

    @asynccontextmanager
    async def received(
        self, request: Request, person: int, check_wanted: Callable[[], None]
    ) -> AsyncIterator[Upload]:
        """Yield the request's file, or refuse it.

        A file that is too large must be told so before any other reason. So `check_wanted` gets to
        refuse one unread only if the request declares a size that is within the limit.
        """
        quotas = self._quotas
        if declared := request.headers.get("content-length"):
            quotas.check_size(int(declared) - _WRAPPING_BYTES)
            if int(declared) <= quotas.upload_bytes:
                check_wanted()
        if self._in_progress[person] >= quotas.uploads_at_once:
            raise too_fast("You are already sending several files.", 5)
        self._in_progress[person] += 1
        form = FormData()
        try:
            form = await self._form_in(request)
            upload = _upload_in(form)
            quotas.check_size(upload.size)
            if _is_zip(upload.name):
                await run_in_threadpool(check_unpacked_size, upload.file, quotas)
            yield upload
        finally:
            self._in_progress[person] -= 1
            await form.close()

    async def _form_in(self, request: Request) -> FormData:
        async def body() -> AsyncGenerator[bytes, None]:
            size = 0
            async for chunk in request.stream():
                size += len(chunk)
                self._quotas.check_size(size - _WRAPPING_BYTES)
                yield chunk

        if not request.headers.get("content-type", "").lower().startswith("multipart/form-data"):
            raise Refusal(HTTPStatus.BAD_REQUEST, _ONE_FILE)
        parser = MultiPartParser(request.headers, body(), max_files=1, max_fields=10)
        try:
            async with asyncio.timeout(SECONDS_TO_ARRIVE):
                return await parser.parse()
        except (TimeoutError, ClientDisconnect):
            raise Refusal(HTTPStatus.REQUEST_TIMEOUT, "The file did not arrive whole.") from None
        except (MultiPartException, ValueError):
            raise Refusal(HTTPStatus.BAD_REQUEST, _ONE_FILE) from None


def _upload_in(form: FormData) -> Upload:
    sent = form.get("file")
    if not isinstance(sent, UploadFile) or not sent.filename:
        raise Refusal(HTTPStatus.BAD_REQUEST, _ONE_FILE)
    return Upload(safe_name(sent.filename), sent.file, sent.size or 0, time.time())


def safe_name(sent: str) -> str:
    """Keep only a file's own name, and its ending however long it is."""
    name = shortened(printable(_SEPARATOR.split(sent)[-1]), _MAX_NAME_LENGTH)
    return sanitize_filename(name, "_", "universal", fs_encoding="utf-8").strip(".") or "unnamed"


def check_unpacked_size(file: IO[bytes], quotas: Quotas) -> None:
    """Refuse a zip that would grow too large, with those within it. Damage is for others to see."""
    sizes: list[int] = []  # Of each file that would be unpacked.
    listed: list[int] = []  # How many files each zip lists.

    def add_members_of(archive: bytes, depth: int) -> None:
        listed.append(archive.count(_LISTED_FILE))
        if sum(listed) > quotas.listed_files:
            raise too_large(
                f"That zip lists over {quotas.listed_files:,} files. Send only your own code."
            )
        try:
            with zipfile.ZipFile(io.BytesIO(archive)) as zipped:
                members = [member for member in zipped.infolist() if _is_unpacked(member)]
                sizes.extend(member.file_size for member in members)
                if sum(sizes) > quotas.unpacked_bytes or len(sizes) > quotas.unpacked_files:
                    raise too_large(
                        f"A zip may unpack to {megabytes(quotas.unpacked_bytes)} and "
                        f"{quotas.unpacked_files:,} files, and that one holds more."
                    )
                for member in members:
                    if _is_zip(member.filename) and depth < MAX_ZIP_DEPTH:
                        add_members_of(_contents_of(member, zipped), depth + 1)
        except ZIP_ERRORS:
            return

    add_members_of(file.read(), depth=1)


def _contents_of(member: zipfile.ZipInfo, zipped: zipfile.ZipFile) -> bytes:
    try:
        with zipped.open(member) as packed:
            return packed.read(member.file_size)
    except ZIP_ERRORS:  # Those after it must still be counted.
        return b""


def _is_unpacked(member: zipfile.ZipInfo) -> bool:
    return IGNORED_FOLDERS.isdisjoint(_SEPARATOR.split(member.filename))


def _is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")
