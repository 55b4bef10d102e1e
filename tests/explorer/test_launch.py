"""The README's first command, on a home of its own, whose database the test can take away."""

import sys
from importlib import resources
from urllib.parse import urlsplit

import psutil
from playwright.sync_api import expect

from tests.fixtures.browser import Tab, running_explorer

APP = resources.files("explorer") / "app.py"
STREAMLIT = [sys.executable, "-m", "streamlit", "run", str(APP), "--server.headless=true", "--server.port"]
# What a user may have set for other apps
CARELESS_CONFIG = '[server]\naddress = "0.0.0.0"\n[browser]\ngatherUsageStats = true\n'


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
            tab.open()
            tab.sees("Starting the database")
            expect(tab.page.get_by_text("The paper's suite ·")).to_be_visible(timeout=300_000)
            expect(tab.page.get_by_role("progressbar").first).to_be_attached()
            expect(tab.page.get_by_text("29 of the 32 optima are hits")).to_be_visible(timeout=300_000)
            tab.chart("network")
            assert len(lonscape("list", "--json").json) == 54

            assert lonscape("db", "stop").code == 0
            tab.sees("The database is not available")
            assert lonscape("db", "start").code == 0
            tab.chart("network")
            tab.close()
    finally:
        lonscape("db", "stop")
