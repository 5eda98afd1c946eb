"""A request that is turned down, with words for whoever made it."""

from http import HTTPStatus


class Refusal(Exception):
    def __init__(self, status: HTTPStatus, reason: str, retry_after: int | None = None) -> None:
        super().__init__(reason)
        self.status = status
        self.reason = reason
        self.retry_after = retry_after  # In seconds.


def not_found() -> Refusal:
    """What is somebody else's is answered just like what does not exist."""
    return Refusal(HTTPStatus.NOT_FOUND, "There is no such page.")


def cannot_save() -> Refusal:
    return Refusal(
        HTTPStatus.INSUFFICIENT_STORAGE,
        "The server could not save that, most likely because its disk is full. Nothing has "
        "changed. Tell whoever runs it, and try again later.",
    )
