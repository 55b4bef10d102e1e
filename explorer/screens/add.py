"""Adds landscapes and studies, as `lonscape ingest` does."""

import streamlit as st

from explorer.forms.equations import catalogue_form, gp_form
from explorer.forms.files import file_form
from explorer.forms.formula import formula_form
from explorer.forms.generated import gaussians_form, nk_form
from explorer.optimisers.form import study_form
from explorer.shell import address

_FORMS = {
    "catalogue": ("Catalogue equation", catalogue_form),
    "formula": ("Formula", formula_form),
    "file": ("Upload", file_form),
    "nk": ("NK landscape", nk_form),
    "msg": ("Gaussians", gaussians_form),
    "study": ("Optimiser study", study_form),
    "gp": ("GP runs", gp_form),
}


def show() -> None:
    titles = {key: title for key, (title, _) in _FORMS.items()}
    with st.container(width=980):
        source = address.choose(
            st.segmented_control, "Source", titles, key="source", label_visibility="collapsed"
        )
        _FORMS[source][1]()
