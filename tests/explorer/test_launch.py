"""The README's first command, on a home of its own, whose database the test can take away."""

import sys
from importlib import resources
from urllib.parse import urlsplit

import psutil

from tests.fixtures.browser import Tab, running_explorer

APP = resources.files("explorer") / "app.py"
STREAMLIT = [sys.executable, "-m", "streamlit", "run", str(APP), "--server.headless=true", "--server.port"]
# What a user may have set for other apps
CARELESS_CONFIG = '[server]\naddress = "0.0.0.0"\n[browser]\ngatherUsageStats = true\n'
# Progress passes, so the page itself notes what it has shown.
NOTE_WHAT_IS_SHOWN = """window.shown = { texts: new Set(), bars: 0 };
new MutationObserver(() => {
  document.querySelectorAll(".st-key-banner :is(h3, p)").forEach((each) => shown.texts.add(each.textContent));
  shown.bars = Math.max(shown.bars, document.querySelectorAll('[role="progressbar"]').length);
}).observe(document, { subtree: true, childList: true, characterData: true });"""


def test_first_launch_fills_the_store_and_the_page_outlives_the_database(
    chromium, lonscape, tmp_path, monkeypatch
):
    monkeypatch.setenv("LONSCAPE_HOME", str(tmp_path / "home"))
    (tmp_path / ".streamlit").mkdir()
    (tmp_path / ".streamlit" / "config.toml").write_text(CARELESS_CONFIG)
    try:
        with running_explorer(STREAMLIT, cwd=tmp_path) as address:
            sockets = [each for child in psutil.Process().children() for each in child.net_connections()]
            assert {each.laddr.ip for each in sockets if each.laddr.port == urlsplit(address).port} == {
                "127.0.0.1"
            }
            tab = Tab(chromium, address)
            tab.page.add_init_script(NOTE_WHAT_IS_SHOWN)
            tab.open()
            tab.sees("29 of the 32 optima are hits")
            texts, bars = tab.page.evaluate("[[...shown.texts].join(), shown.bars]")
            assert "Starting the database" in texts and "The paper's suite ·" in texts and bars == 1
            tab.chart("network")
            assert len(lonscape("list", "--json").json) == 54

            assert lonscape("db", "stop").code == 0
            tab.sees("The database is not available")
            assert lonscape("db", "start").code == 0
            tab.chart("network")
            tab.close()
    finally:
        lonscape("db", "stop")
