"""A request that failed, with what is needed to decide on another."""

from .interface import ProviderError


class Fault(ProviderError):
    def __init__(
        self,
        message: str,
        *,
        retry_in: float | None = None,
        objection: str | None = None,
        may_pass: bool = False,
        context: int | None = None,
    ) -> None:
        super().__init__(message)
        self.retry_in = retry_in  # seconds, if the same request might work then
        self.objection = objection  # the endpoint's words, if a request of another shape might work
        self.may_pass = may_pass  # the objection may be only an outage
        self.context = context  # the model's real size, if the prompt was too long and the endpoint gave it


class OutOfTime(ProviderError):
    """The turn's deadline has passed."""
