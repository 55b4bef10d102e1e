"""The explorer. Start it with `streamlit run explorer/app.py` or `lonscape explore`."""

from explorer.shell.frame import run

run()
