"""Remakes the list of the Neo4j server's jars. For maintainers: it needs Maven, which users do not.

Usage: python scripts/pin_neo4j.py VERSION
"""

import argparse
import hashlib
import shutil
import subprocess
import tempfile
from pathlib import Path

LIST = Path(__file__).parents[1] / "ingest" / "server" / "jars.txt"
COPY_DEPENDENCIES = "org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy-dependencies"
PROJECT = """<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>lonscape</groupId><artifactId>server</artifactId><version>1</version>
  <dependencies>
    <dependency><groupId>org.neo4j</groupId><artifactId>neo4j</artifactId><version>{}</version></dependency>
  </dependencies>
</project>"""


def pin(version: str, maven: str, folder: Path) -> list[str]:
    (folder / "pom.xml").write_text(PROJECT.format(version))
    repository = folder / "jars"
    options = ["-DincludeScope=runtime", "-Dmdep.useRepositoryLayout", f"-DoutputDirectory={repository}"]
    command = [maven, "--batch-mode", "--quiet", "--strict-checksums", COPY_DEPENDENCIES, *options]
    subprocess.run(command, cwd=folder, check=True)
    return [
        f"{hashlib.sha256(jar.read_bytes()).hexdigest()} {jar.stat().st_size} "
        f"{jar.relative_to(repository).as_posix()}"
        for jar in sorted(repository.rglob("*.jar"))
    ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("version", help="a release of Neo4j Community, such as 5.26.30")
    version = parser.parse_args().version
    maven = shutil.which("mvn")
    if not maven:
        parser.error("Maven is not on the PATH. Install it, then try again.")
    with tempfile.TemporaryDirectory() as folder:
        lines = pin(version, maven, Path(folder))
    heading = (
        f"# Neo4j Community {version}, by scripts/pin_neo4j.py: SHA-256, bytes, path in a Maven repository"
    )
    LIST.write_text("\n".join([heading, *lines, ""]))
    print(f"Pinned {len(lines)} jars in {LIST}")
