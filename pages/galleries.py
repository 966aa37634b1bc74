"""Where and why the model fails, a cause at a time."""

import streamlit as st

from medcap_core.ui.case_browser import browse, choose
from medcap_core.ui.evaluations import all_results
from medcap_core.ui.galleries import GALLERIES
from medcap_core.ui.markup import notice
from medcap_core.ui.shell import begin

visit = begin()
gallery = st.pills(
    "Gallery",
    list(GALLERIES),
    default="Rare words",
    required=True,
    key="gallery",
    bind="query-params",
    label_visibility="collapsed",
)
choice = choose(visit, all_results(visit))
if choice.table.empty:
    notice("These results hold no case with a reference caption, so there are no errors to browse.")
else:
    browse(choice, GALLERIES[gallery](choice))
