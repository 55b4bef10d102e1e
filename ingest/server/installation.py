"""The private server's folder, and the Java commands that work on it."""

import os
import secrets
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from ingest.progress import Progress
from ingest.server.jars import fetch_jars, pinned_jars
from ingest.server.java import find_java
from ingest.server.settings import memory_megabytes

_CONFIGURATION = """\
# lonscape writes this file again at every start.
server.default_listen_address=127.0.0.1
server.bolt.enabled=true
server.bolt.listen_address=127.0.0.1:{port}
server.http.enabled=false
server.https.enabled=false
dbms.security.auth_enabled=true
dbms.usage_report.enabled=false
server.bolt.telemetry.enabled=false
server.memory.pagecache.size={page_cache}m
db.memory.transaction.max={transaction}m
# Transaction logs are kept only until a checkpoint, so that the folder stays near the size of the data.
db.tx_log.rotation.retention_policy=keep_none
db.tx_log.rotation.size=32m
db.tx_log.preallocate=false
db.checkpoint=VOLUME
db.checkpoint.interval.volume=128m
# LOAD CSV reaches neither files nor the network.
dbms.security.allow_csv_import_from_file_urls=false
server.directories.import=import
internal.dbms.cypher_ip_blocklist=0.0.0.0/0,::/0
internal.dbms.bolt.netty_server_shutdown_quiet_period=0
# Otherwise a statement is planned again for each size of the lists that it is given.
internal.cypher.use_parameter_size=false
"""

_JAVA_OPTIONS = (
    "-XX:+UseParallelGC",
    "-XX:+ExitOnOutOfMemoryError",
    # Optimise only what is truly hot: at Java's own thresholds, that is a third of a young server's work.
    "-XX:Tier4InvocationThreshold=75000",
    "-XX:Tier4MinInvocationThreshold=9000",
    "-XX:Tier4CompileThreshold=225000",
    "-XX:Tier4BackEdgeThreshold=400000",
    "-XX:+IgnoreUnrecognizedVMOptions",
    "-Dfile.encoding=UTF-8",
    "-Duser.language=en",
    "--add-opens=java.base/java.nio=ALL-UNNAMED",
    "--add-opens=java.base/java.io=ALL-UNNAMED",
    "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
    "-Dio.netty.tryReflectionSetAccessible=true",
    "-Djdk.nio.maxCachedBufferSize=1024",
    "-Dlog4j2.disable.jmx=true",
)


class Installation:
    """Java and the jars, fetched if need be, set to work on one folder."""

    def __init__(self, folder: Path, progress: Progress) -> None:
        self.folder = folder
        self._heap = memory_megabytes() * 2 // 3
        classes = fetch_jars(pinned_jars(), progress) / "*"
        self._java = [find_java(progress), f"-Xmx{self._heap}m", *_JAVA_OPTIONS, "-cp", str(classes)]
        # The settings of a Neo4j that the user runs must not steer ours.
        self.environment = {key: value for key, value in os.environ.items() if not key.startswith("NEO4J_")}
        self.environment["NEO4J_HOME"] = str(folder)
        if sys.platform == "linux":
            self.environment["LC_ALL"] = "C.UTF-8"  # Java reads file names by the locale.

    def configure(self, port: int) -> None:
        sizes = {"page_cache": self._heap // 2, "transaction": self._heap * 6 // 10}
        (self.folder / "conf").mkdir(exist_ok=True)
        (self.folder / "conf" / "neo4j.conf").write_text(_CONFIGURATION.format(port=port, **sizes))

    def server_command(self, home_argument: str) -> list[str]:
        options = [home_argument, f"--config-dir={self.folder / 'conf'}", "--console-mode"]
        return [*self._java, "org.neo4j.server.CommunityEntryPoint", *options]

    def administer(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        """Run neo4j-admin, which needs the server stopped."""
        java, *options = self._java
        return subprocess.run(
            [java, "-XX:TieredStopAtLevel=1", *options, "org.neo4j.cli.AdminTool", *arguments],
            env=self.environment,
            cwd=self.folder,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        )

    def set_password(self, file: Path) -> subprocess.CompletedProcess[str]:
        """Have the server take the password in the file, which is made if there is none."""
        # Neo4j takes an initial password only into a new system database, which holds just the accounts.
        for accounts in ("dbms", "databases/system", "transactions/system"):
            shutil.rmtree(self.folder / "data" / accounts, ignore_errors=True)
        if not file.exists():
            descriptor, draft = tempfile.mkstemp(dir=self.folder)  # for the owner alone
            with os.fdopen(descriptor, "w") as output:
                output.write(secrets.token_hex(20))
            Path(draft).replace(file)
        # As @file, the password stays out of the list of processes.
        return self.administer("dbms", "set-initial-password", f"@{file.name}")
