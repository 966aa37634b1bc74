"""MedCap's entry point: `streamlit run app.py`."""

from medcap_core.ui.shell import navigation

navigation().run()
