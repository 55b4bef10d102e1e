"""One thin module per page. Streamlit would take a folder named `pages` for its own navigation."""
