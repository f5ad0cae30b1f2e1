"""Diagrams, figures and tables, without Streamlit."""
