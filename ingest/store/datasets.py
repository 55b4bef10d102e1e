"""The rows that landscapes were fitted to, stored once however many landscapes share them."""

import hashlib
import json
from typing import TYPE_CHECKING

from ingest.store.connection import Run
from ingest.store.schema import EACH_LANDSCAPE, THE_LANDSCAPE

if TYPE_CHECKING:
    import pandas as pd

_CHUNK_BYTES = 2**21
_STORED_TYPE = "<f8"


class Dataset:
    """A table of floats on its way into the store."""

    def __init__(self, table: "pd.DataFrame") -> None:
        self._content = table.to_numpy(dtype=_STORED_TYPE).tobytes(order="C")
        self._columns, self._rows = [str(name) for name in table.columns], len(table)
        hashed = hashlib.sha256(json.dumps(self._columns).encode())
        hashed.update(self._content)
        self._digest = hashed.hexdigest()
        self.size = len(self._content)

    def is_stored(self, run: Run) -> bool:
        return bool(run("MATCH (:Dataset {digest: $digest}) RETURN true LIMIT 1", digest=self._digest))

    def stage(self, run: Run, landscape: str) -> None:
        """Hang the chunks on a hidden landscape, with which they are cleared if its writer dies."""
        for number, start in enumerate(range(0, self.size, _CHUNK_BYTES)):
            run(
                f"{THE_LANDSCAPE} CREATE (landscape)-[:HAS_CHUNK]->(:LonscapeChunk $chunk)",
                landscape=landscape,
                chunk={"number": number, "bytes": self._content[start : start + _CHUNK_BYTES]},
            )

    def attach(self, run: Run, landscape: str, *, staged: bool) -> None:
        """Link the landscape to the dataset, which is made unless another landscape brought it first."""
        if not self.is_stored(run):
            if not staged:
                self.stage(run, landscape)
            run(
                f"""{THE_LANDSCAPE} CREATE (dataset:Dataset $properties)
                WITH landscape, dataset MATCH (landscape)-[staged:HAS_CHUNK]->(chunk)
                CREATE (dataset)-[:HAS_CHUNK]->(chunk) DELETE staged""",
                landscape=landscape,
                properties={"digest": self._digest, "columns": self._columns, "rows": self._rows},
            )
        elif staged:
            run(f"{THE_LANDSCAPE} MATCH (landscape)-[:HAS_CHUNK]->(c) DETACH DELETE c", landscape=landscape)
        run(
            f"""{THE_LANDSCAPE} MATCH (dataset:Dataset {{digest: $digest}})
            CREATE (landscape)-[:FITS]->(dataset)""",
            landscape=landscape,
            digest=self._digest,
        )


def release_datasets(run: Run, landscapes: list[str]) -> None:
    """Unlink these landscapes from their datasets. The last to use one takes its chunks to the grave."""
    run(
        f"""{EACH_LANDSCAPE} MATCH (landscape)-[fits:FITS]->(dataset:Dataset WHERE dataset.digest IS NOT NULL)
        DELETE fits
        WITH dataset, collect(landscape)[0] AS last
        WHERE NOT EXISTS {{ (:LonscapeRecord)-[:DESCRIBES]->()-[:FITS]->(dataset) }}
        CALL (dataset, last) {{ MATCH (dataset)-[:HAS_CHUNK]->(chunk) CREATE (last)-[:HAS_CHUNK]->(chunk) }}
        DETACH DELETE dataset""",
        landscapes=landscapes,
    )


def load_dataset(run: Run, landscape: str) -> "pd.DataFrame | None":
    import numpy as np
    import pandas as pd

    rows = run(
        f"""{THE_LANDSCAPE} MATCH (landscape)-[:FITS]->(dataset:Dataset WHERE dataset.digest IS NOT NULL)
        OPTIONAL MATCH (dataset)-[:HAS_CHUNK]->(chunk:LonscapeChunk)
        RETURN dataset, chunk.number AS number, chunk.bytes AS bytes""",
        landscape=landscape,
    )
    if not rows:
        return None
    content = b"".join(row["bytes"] or b"" for row in sorted(rows, key=lambda row: row["number"]))
    columns = rows[0]["dataset"]["columns"]
    values = np.frombuffer(content, _STORED_TYPE).reshape(rows[0]["dataset"]["rows"], len(columns))
    return pd.DataFrame(values, columns=columns, copy=True)
