"""Streamlit widgets, the session, and background jobs."""
