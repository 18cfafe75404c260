"""The exception for the library's own refusals."""


class Error(ValueError):
    """A refusal, with the `status` that the C library gives and the `amount` that comes with it."""

    __module__ = "superpix"

    def __init__(self, message: str, status: int = 0, amount: int = 0) -> None:
        super().__init__(message)
        self.status, self.amount = status, amount
