"""A job on a page: its place in line, its buttons, and its picture, redrawn while it runs."""

from collections.abc import Callable

import streamlit as st

from nfa_relu.ui import jobs
from nfa_relu.ui.jobs import Job
from nfa_relu.ui.messages import show_error, show_note


def watch(
    slot: str, draw: Callable[[Job], None], *, pausable: bool = True, every: float = 0.25
) -> Job | None:
    """Call `draw(job)` whenever there are records, and rerun the whole page once when the job ends.

    `draw` runs in a fragment, so its own widgets rerun only it. Returns the job, if the slot has one.
    """
    job = jobs.find(slot)
    if job is None:
        return None
    was_active, was_paused = job.active, job.paused_at is not None

    @st.fragment(run_every=(4 * every if was_paused else every) if was_active else None)
    def panel() -> None:
        if was_active and (not job.active or was_paused != (job.paused_at is not None)):
            st.rerun()
        # One container either way, so that what `draw` made keeps its place and is not mounted again.
        with st.container(horizontal=True, vertical_alignment="center"):
            _show_state(slot, job, pausable)
        if job.records:
            draw(job)

    panel()
    return job


def _show_state(slot: str, job: Job, pausable: bool) -> None:
    if job.state == "failed":
        show_error(job.message)
    elif job.state == "stopped" and job.message:
        show_note(job.message)
    elif not job.active:
        st.caption("Stopped." if job.state == "stopped" else "Finished.")
    else:
        if pausable and job.paused_at is None:
            st.button("Pause", key=f"{slot}-pause", icon=":material/pause:", on_click=job.pause)
        elif pausable:
            st.button("Resume", key=f"{slot}-resume", icon=":material/play_arrow:", on_click=job.resume)
        st.button("Stop", key=f"{slot}-stop", icon=":material/stop:", on_click=job.stop)
        place = jobs.queue().place_in_line(job)
        st.caption(
            f"Waiting: number {place} in line." if place else "Paused." if job.paused_at else "Running…"
        )
