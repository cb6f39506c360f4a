"""The one kind of error that users see."""


class WinkeyeError(Exception):
    """Bad input: a `code` for programs, and a `message` that names the cause and the remedy.

    >>> winkeye.WinkeyeError("bad_position", "Give the winks.").code
    'bad_position'
    """

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message

    def to_json(self) -> dict[str, str]:
        return {"code": self.code, "message": self.message}
