"""Figures as pure functions from data to Plotly. Nothing here knows Streamlit or the store."""
