"""The progress and the results of background work, at the top of every page."""

import time

import streamlit as st

from explorer.shell import address, text
from explorer.shell.jobs import Job, all_jobs, dismiss
from explorer.wording import count, without_flags
from ingest.progress import Progress

_MOST_PROBLEMS = 5


def job_panel() -> None:
    jobs = all_jobs()
    running = [job for job in jobs if job.state == "running"]
    for job in jobs:
        if job not in running:
            _result(job)
    if running:
        _follow(running)


@st.fragment(run_every=1)
def _follow(jobs: list[Job]) -> None:
    if any(job.state != "running" for job in jobs):
        st.rerun()
    for job in jobs:
        with st.container(border=True, gap="xsmall"):
            with st.container(horizontal=True, vertical_alignment="center"):
                text.paragraph(f"{job.title} · {time.monotonic() - job.started:.0f} s")
                stopping = job.progress.cancelled
                label = "Stopping…" if stopping else "Cancel"
                st.button(
                    label, key=f"cancel-{job.number}", on_click=job.cancel, disabled=stopping, size="small"
                )
            show_progress(job.progress)


def show_progress(progress: Progress) -> None:
    """One bar, for the outermost task that has several parts, over what is being done now."""
    tasks = list(progress.tasks)
    counted = next((task for task in tasks if task.total and task.total > 1), None)
    doing = [tasks[-1].description] if tasks and tasks[-1] is not counted else []
    fraction = 0.0
    if counted and counted.total:
        fraction = min(counted.done / counted.total, 1.0)
        doing.insert(0, f"{counted.description}: {fraction:.0%}")
    st.progress(fraction)
    text.caption(" · ".join([*doing, *map(without_flags, progress.notes[-1:])]) or "Starting")


def _result(job: Job) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        problems = list(map(without_flags, job.problems[:_MOST_PROBLEMS]))
        if len(job.problems) > len(problems):
            problems.append(f"And {len(job.problems) - len(problems)} more.")
        if job.state == "cancelled":
            text.notice(f"{job.title} was cancelled. What was finished is kept; add it again to resume.")
        elif job.state == "failed":
            text.notice("\n".join([f"{job.title} could not be added.", *problems]), "error")
        else:
            stored = f"{job.title} is ready: {count(len(job.stored), 'landscape')}."
            notes = map(without_flags, job.plan.notes)
            text.notice("\n".join([stored, *notes, *problems]), "warning" if problems else "success")
            st.button("Open", key=f"open-{job.number}", type="primary", on_click=_open, args=[job])
        st.button("Dismiss", key=f"dismiss-{job.number}", on_click=dismiss, args=[job])


def _open(job: Job) -> None:
    dismiss(job)
    if study := job.plan.study:
        address.go_to("optimisers" if study.settings["kind"] == "msg" else "library", study=study.name)
    else:
        address.go_to("landscape", name=job.stored[-1])
