"""The Streamlit app, its figures and the reports."""
