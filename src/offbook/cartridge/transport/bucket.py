"""An S3 bucket. A server's own words are never shown, since they may repeat a key."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from yarl import URL

from offbook.cartridge.transport.address import Address, is_loopback, plain_http_error
from offbook.cartridge.transport.versions import CHUNK_BYTES, Chunks
from offbook.errors import ConfigError, InputError, MissingExtraError, OffbookError, RunError

try:
    from aiobotocore.session import AioSession  # type: ignore[import-untyped]
    from botocore import exceptions  # type: ignore[import-untyped]
    from fsspec.asyn import sync  # type: ignore[import-untyped]
    from s3fs import S3FileSystem  # type: ignore[import-untyped]
except ImportError as missing:
    raise MissingExtraError("An s3:// address", "s3") from missing

_KEYS = "AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE"
_ATTEMPTS = 2
_UNUSABLE = (ValueError, exceptions.BotoCoreError)


class Bucket:
    def __init__(self, address: Address) -> None:
        self._address = address
        self._bucket, _, prefix = address.place.partition("/")
        self._prefix = f"{prefix}/" if prefix else ""
        self._anonymous = False
        self._session = AioSession()  # Shared, since each one reads all of S3's description.
        self._files = self._connect()

    def names_in(self, folder: str) -> list[str]:
        try:
            paths = self._ask(lambda: self._files.ls(f"{self._address.place}/{folder}"))
        except FileNotFoundError:
            return []
        return [path.rpartition("/")[2] for path in paths]

    def read(self, name: str) -> Chunks:
        # The answer to a GET says whether the bucket or the key is missing; a HEAD's does not.
        request = {"Bucket": self._bucket, "Key": self._prefix + name}
        body = self._ask(lambda: self._files.call_s3("get_object", **request))["Body"]
        try:
            while chunk := self._ask(lambda: sync(self._files.loop, body.read, CHUNK_BYTES)):
                yield chunk
        finally:
            self._files.loop.call_soon_threadsafe(body.close)

    def write(self, name: str, source: Path | bytes, *, replace: bool) -> None:
        path, mode = f"{self._address.place}/{name}", "overwrite" if replace else "create"
        if isinstance(source, Path):
            self._ask(lambda: self._files.put_file(str(source), path, mode=mode))
        else:
            self._ask(lambda: self._files.pipe_file(path, source, mode=mode))

    def _connect(self) -> Any:
        """The library chooses the server, from the flag, the variables or a profile."""
        files = self._open({})
        try:
            url = URL(files.s3.meta.endpoint_url)
        except _UNUSABLE as cause:
            raise self._unusable(cause) from None
        if url.user or url.password:
            raise ConfigError(f"The endpoint's URL holds no user or password. Set {_KEYS}.")
        self._server = url.host_port_subcomponent
        if is_loopback(url.host):
            return self._open({"proxies": {}})
        if url.scheme != "https" and not self._address.insecure:
            raise plain_http_error(self._address, url.host)
        return files

    def _open(self, settings: dict[str, object]) -> Any:
        files = S3FileSystem(
            anon=self._anonymous,
            session=self._session,
            endpoint_url=self._address.endpoint_url,
            config_kwargs={"retries": {"total_max_attempts": 1}, **settings},
            skip_instance_cache=True,
            use_listings_cache=False,
        )
        files.retries = _ATTEMPTS
        return files

    def _ask(self, request: Callable[[], Any]) -> Any:
        try:
            return request()
        except exceptions.NoCredentialsError:
            # A public bucket needs no keys.
            self._anonymous = True
            self._files = self._connect()
            return self._ask(request)
        except Exception as cause:  # Three libraries, each with a family of its own.
            raise self._explained(cause) from None

    def _explained(self, cause: Exception) -> Exception:
        answer = getattr(cause.__cause__, "response", None)
        if not isinstance(answer, dict):
            if isinstance(cause, FileNotFoundError):
                return cause
            if isinstance(cause, exceptions.PartialCredentialsError):
                return self._unusable(cause)
            return RunError(
                f"{self._address}: {self._server} cannot be reached, or the connection broke "
                f"({type(cause).__name__}). Check the network, and --endpoint-url or "
                "AWS_ENDPOINT_URL."
            )
        code = re.sub(r"[^A-Za-z]", "", str(answer["Error"].get("Code")))[:40]
        status = answer["ResponseMetadata"]["HTTPStatusCode"]
        if code == "NoSuchBucket":
            return InputError(
                f"{self._address}: {self._server} has no bucket named {self._bucket}. Check the "
                "name, or make the bucket first."
            )
        if status in (401, 403):
            why = "no keys were found. Set" if self._anonymous else "it refused the keys. Check"
            return RunError(
                f"{self._address}: {self._server} gives no access ({code}), since {why} {_KEYS}."
            )
        other = RunError(
            f"{self._address}: {self._server} answered {status} {code}. Check the address and "
            "the region, or try again later."
        )
        return {404: FileNotFoundError(), 412: FileExistsError()}.get(status, other)

    def _unusable(self, cause: Exception) -> OffbookError:
        if isinstance(cause, ValueError):
            return ConfigError(
                "The endpoint or the region cannot be used. Write --endpoint-url or "
                "AWS_ENDPOINT_URL like https://s3.example.com, and AWS_DEFAULT_REGION like "
                "eu-west-1."
            )
        return ConfigError(
            f"{self._address}: the AWS settings cannot be used ({type(cause).__name__}). "
            f"Check {_KEYS}."
        )
