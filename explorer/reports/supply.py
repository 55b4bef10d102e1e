"""Gets a report the landscapes that it needs, computing only those that are not stored."""

from dataclasses import dataclass

from ingest.pipeline import Outcome, carry_out
from ingest.plan import Plan
from ingest.progress import Progress
from ingest.store import Store
from search.errors import require


@dataclass(frozen=True)
class Supply:
    store: Store
    progress: Progress
    replace: bool = False
    jobs: int | None = None
    scheduler: str | None = None

    def obtain(self, plan: Plan, what: str) -> Outcome:
        """Store what the plan lacks. A failure ends the report, which would otherwise have a silent gap."""
        self.progress.note(f"{what}: {len(plan.recipes):,} landscapes")
        outcome = carry_out(
            plan,
            self.store,
            replace=self.replace,
            jobs=self.jobs,
            scheduler=self.scheduler,
            progress=self.progress,
        )
        require(not outcome.failed, "\n".join(f"{name}: {fault}" for name, fault in outcome.failed.items()))
        return outcome
