"""The one error that reaches users."""


class InputError(ValueError):
    """Input that cannot be used. `cause` says why, and `options` are the command-line options that would mend it."""

    def __init__(self, cause: str, options: str = "") -> None:
        super().__init__(cause, options)
        self.cause, self.options = cause, options

    def __str__(self) -> str:
        return f"{self.cause} Use {self.options}" if self.options else self.cause

    def within(self, place: str) -> "InputError":
        """The same error, with the file or column in which it arose."""
        return InputError(f"{place}: {self.cause}", self.options)
