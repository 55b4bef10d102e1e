"""One driver for all threads, which brings the private server back when it has gone."""

import copy
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from ingest.progress import Progress
from ingest.server.private import PrivateServer
from ingest.server.settings import Address, external_address
from ingest.store.failures import StoreUnavailable, code_of, explain, is_lost_connection
from search.errors import LonscapeError

if TYPE_CHECKING:
    import neo4j

Result = TypeVar("Result")
Rows = list[dict[str, Any]]
_DEADLOCK_ATTEMPTS = 8


class Run(Protocol):
    """Runs one statement. Nodes and relationships come back as their properties."""

    def __call__(self, cypher: str, /, **parameters: Any) -> Rows: ...


class Connection:
    def __init__(self, progress: Progress, *, start: bool) -> None:
        external = external_address()
        self.server = None if external else PrivateServer()
        self._progress = progress
        self._reviving = threading.Lock()
        self._start = start
        self._connect(external or self._private_address(PrivateServer()))

    def _private_address(self, server: PrivateServer) -> Address:
        if self._start:
            return server.start(self._progress)
        if not server.is_ready():
            raise StoreUnavailable("The database is not running. Start it with `lonscape db start`.")
        return server.address()

    def _connect(self, address: Address) -> None:
        import neo4j

        try:
            self._driver = neo4j.GraphDatabase.driver(
                address.uri,
                auth=(address.user, address.password),
                connection_timeout=10,
                connection_acquisition_timeout=60 if self.server else 15,
                notifications_min_severity="OFF",
                telemetry_disabled=True,
            )
        except (neo4j.exceptions.ConfigurationError, ValueError) as error:
            raise LonscapeError(
                f"LONSCAPE_NEO4J_URI is {address.uri!r}. Write it like bolt://localhost:7687."
            ) from error
        self.address = address

    def close(self) -> None:
        self._driver.close()

    def separate(self) -> "Connection":
        """A connection to the same server, which can be closed without disturbing other threads."""
        other = copy.copy(self)
        other._connect(self.address)
        return other

    def reliably(self, work: Callable[[], Result], *, repeat: bool = True) -> Result:
        """Do `work`, and once more if the connection breaks, so it must be safe to repeat."""
        from neo4j.exceptions import DriverError, Neo4jError

        try:
            try:
                return work()
            except (DriverError, Neo4jError) as error:
                broken = self._is_broken(error)
                moved = is_lost_connection(error) or self._may_have_new_password(error)
                if not (repeat and (broken or moved)):
                    raise
                self._revive(restart=broken or code_of(error) == "DatabaseUnavailable")
                return work()
        except (DriverError, Neo4jError) as error:
            raise explain(error, self.address, self.server) from error

    def _is_broken(self, error: Exception) -> bool:
        """After a failed write to its disk, Neo4j refuses all work until it is restarted."""
        failures = {"TransactionStartFailed", "TransactionCommitFailed", "TransactionLogError"}
        return self.server is not None and code_of(error) in failures

    def _may_have_new_password(self, error: Exception) -> bool:
        """Another command may have given the private server one since this connection was made."""
        return self.server is not None and code_of(error) == "Unauthorized"

    def _revive(self, *, restart: bool) -> None:
        if not self.server:
            return
        with self._reviving:
            if restart and self._start:
                with self.server.locked(self._progress):
                    if not self._answers():
                        self.server.stop()
            address = self._private_address(self.server)
            if address != self.address:
                stale = self._driver
                self._connect(address)
                stale.close()

    def _answers(self) -> bool:
        from neo4j.exceptions import DriverError, Neo4jError

        with suppress(DriverError, Neo4jError):
            return bool(self.read("RETURN 1"))
        return False

    def session(self, *, write: bool, fetch_size: int = -1) -> "neo4j.Session":
        return self._driver.session(
            database=self.address.database,
            default_access_mode="WRITE" if write else "READ",
            fetch_size=fetch_size,
        )

    @contextmanager
    def transaction(self, *, write: bool = True, metadata: dict[str, str] | None = None) -> Iterator[Run]:
        with (
            self.session(write=write) as session,
            session.begin_transaction(metadata, timeout=0) as transaction,
        ):
            yield lambda cypher, /, **parameters: _rows(transaction.run(cypher, parameters))

    def read(self, cypher: str, /, **parameters: Any) -> Rows:
        with self.session(write=False) as session:
            return _rows(session.run(cypher, parameters))

    def write(self, work: Callable[[Run], Result]) -> Result:
        """Do `work` in one transaction, again if it loses a deadlock."""
        from neo4j.exceptions import TransientError

        attempt = 0
        while True:
            try:
                with self.transaction() as run:
                    return work(run)
            except TransientError as error:
                attempt += 1
                if code_of(error) != "DeadlockDetected" or attempt == _DEADLOCK_ATTEMPTS:
                    raise
                time.sleep(0.05 * attempt)


def _rows(result: "neo4j.Result") -> Rows:
    from neo4j.graph import Entity

    # The driver's own `data()` walks every item of every list, which is slow for whole columns.
    keys = result.keys()
    return [
        {
            key: dict(value) if isinstance(value, Entity) else value
            for key, value in zip(keys, record, strict=True)
        }
        for record in result
    ]
