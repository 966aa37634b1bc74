"""The paper's tables and figures, on this corpus."""

import streamlit as st

from medcap_core.ui import result_charts, result_tables
from medcap_core.ui.evaluations import all_results, own_results_uploader
from medcap_core.ui.models import chosen_name
from medcap_core.ui.shell import begin

visit = begin()
with st.container(horizontal=True, horizontal_alignment="distribute", vertical_alignment="center"):
    st.title("Results", anchor=False, width="content")
    own_results_uploader(visit)
boards = {name: cases.board for name, cases in all_results(visit).items()}
result_tables.introduction(boards)
section = st.pills(
    "Section",
    ("Concepts and headline", "Captions", "Paired tests", "Training", "By concept", "The paper's figures"),
    default="Concepts and headline",
    required=True,
    key="section",
    bind="query-params",
    label_visibility="collapsed",
)
board = visit.own_results.board if visit.own_results else boards.get(chosen_name(), boards["default"])

match section:
    case "Concepts and headline":
        result_tables.concept_scores(boards)
    case "Captions":
        result_tables.caption_scores(boards)
    case "Paired tests":
        result_tables.paired_tests(boards, board)
    case "Training":
        result_charts.training(board)
    case "By concept":
        result_charts.by_concept(board)
    case _:
        result_tables.published()
