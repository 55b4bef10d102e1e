"""Landscapes that are generated from a few numbers."""

from dataclasses import asdict

import streamlit as st

from explorer.forms.options import seed_input
from explorer.panels.submit import submit
from explorer.shell import text
from ingest.recipes.discrete import plan_nk
from ingest.recipes.gaussians import plan_msg
from search.continuous.characteristics import Characteristics, spoken
from search.discrete.nk import INTERACTIONS


def nk_form() -> None:
    text.caption("Bit strings of N loci, each of which interacts with K others. Every string is enumerated.")
    with st.container(horizontal=True):
        n = st.number_input("N", 1, value=12)
        k = st.number_input("K", 0, value=4)
        interactions = st.selectbox("Interactions", INTERACTIONS)
        seed = seed_input("nk")
    submit(lambda name: plan_nk(n, k, seed=seed, interactions=interactions, name=name), key="nk")


def gaussians_form() -> None:
    text.caption("A continuous landscape: the highest of several Gaussian peaks at each point of a box.")
    with st.container(horizontal=True):
        chosen = {
            name: st.number_input(spoken(name).capitalize(), value=value, key=f"msg-{name}")
            for name, value in asdict(Characteristics()).items()
        }
        seed = st.number_input("Seed", 0, key="msg-seed")
    submit(lambda name: plan_msg(seed=seed, name=name, **chosen), key="msg")
