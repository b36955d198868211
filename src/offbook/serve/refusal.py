"""A request that the chat server does not answer, told as OpenAI's clients expect."""

from offbook.errors import CostLimitError, InputError, ModelError, OffbookError, PromptError
from offbook.models.failures import TOO_LONG
from offbook.models.seam import Reply


class RefusalError(Exception):
    def __init__(self, status: int, code: str, message: str, param: str | None = None) -> None:
        super().__init__(message)
        self.status, self.code, self.param = status, code, param

    def as_json(self) -> dict[str, object]:
        kind = "server_error" if self.status >= 500 else "invalid_request_error"
        fields = {"message": str(self), "type": kind, "param": self.param, "code": self.code}
        return {"error": fields}


def refusal_of(reply: Reply) -> RefusalError:
    """For one that failed. Clients repeat a request after a 502, which cannot shorten it."""
    message = f"The reply {str(reply.fault).rstrip('.')}."
    if reply.finish == "prompt_cut" or TOO_LONG.search(reply.problem):
        return refusal_for(PromptError(message))
    return RefusalError(502, "model_failed", message)


def refusal_for(error: OffbookError) -> RefusalError:
    match error:
        case PromptError():
            return RefusalError(400, "context_length_exceeded", str(error), "messages")
        case CostLimitError():
            message = "The server has spent what its --max-cost allows."
            return RefusalError(429, "insufficient_quota", message)
        case ModelError():
            return RefusalError(502, "model_failed", str(error))
        # Its subclasses are about the server's own files.
        case _ if type(error) is InputError:
            return RefusalError(400, "invalid_value", str(error))
    return RefusalError(500, "character_failed", str(error))
