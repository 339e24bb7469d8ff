"""The app's entry point: `streamlit run app.py`, or `gesture app`."""

import streamlit as st

from gesture.ui.server import MIDDLEWARE, ROUTES, lifespan
from gesture.ui.shell import shell

app = st.App(shell, routes=ROUTES, middleware=MIDDLEWARE, lifespan=lifespan)
