"""Turns what goes wrong in Neo4j into messages that name the remedy."""

from ingest.server.private import PrivateServer
from ingest.server.settings import Address
from search.errors import LonscapeError


class StoreUnavailable(LonscapeError):
    """The database cannot be used at present. The same Store works again once it is back."""


def code_of(error: Exception) -> str:
    """The last part of Neo4j's status code, such as `SyntaxError`, or else the driver's class of error."""
    return (getattr(error, "code", None) or type(error).__name__).rpartition(".")[2]


def is_lost_connection(error: Exception) -> bool:
    return code_of(error) in {
        "ServiceUnavailable",
        "SessionExpired",
        "IncompleteCommit",
        "DatabaseUnavailable",
    }


def explain(error: Exception, address: Address, server: PrivateServer | None) -> LonscapeError:
    code, message = code_of(error), getattr(error, "message", None) or str(error)
    if code in {"Unauthorized", "AuthenticationRateLimit", "CredentialsExpired"}:
        remedy = (
            f"Delete {server.password_file}: the next command makes a new one, and keeps what is stored."
            if server
            else "Check LONSCAPE_NEO4J_USER and LONSCAPE_NEO4J_PASSWORD."
        )
        return StoreUnavailable(f"Neo4j at {address.uri} refused the password of {address.user!r}. {remedy}")
    if code == "DatabaseNotFound":
        return StoreUnavailable(
            f"Neo4j at {address.uri} has no database {address.database!r}. Check LONSCAPE_NEO4J_DATABASE."
        )
    if "OutOfMemory" in code or "MemoryLimit" in code:
        remedy = (
            "run `lonscape db stop` and set LONSCAPE_MEMORY_GB higher"
            if server
            else "raise the server's heap and db.memory.transaction.max"
        )
        return LonscapeError(
            f"Neo4j ran out of memory, and undid that step. Ask for less at once, or {remedy}."
        )
    if getattr(error, "classification", None) == "ClientError":
        return LonscapeError(f"Neo4j says: {message}")
    if server:
        return StoreUnavailable(
            server.disk_problem()
            or f"The database failed: {message.rstrip('.')}. What was stored before is safe. Check that the "
            f"disk has room, then try again. Its logs are in {server.folder / 'logs'}."
        )
    if is_lost_connection(error):
        return StoreUnavailable(
            f"Neo4j at {address.uri} cannot be reached. Start it, correct LONSCAPE_NEO4J_URI, "
            "or unset that to use the private database."
        )
    return StoreUnavailable(
        f"Neo4j at {address.uri} failed: {message.rstrip('.')}. Check its log and its disk, then try again."
    )
