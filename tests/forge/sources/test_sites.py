import asyncio
import time

import pytest

from offbook import limits
from offbook.forge.sources import crawling, fetching
from tests.support.sources import Gathered, Site, pdf

PLAIN = {"Content-Type": "text/plain"}


def page(text, *links):
    return f"<nav>{''.join(f'<a href={link!r}>x</a>' for link in links)}</nav><p>{text}</p>"


def moved(to):
    return 302, {"Location": to}, ""


def chain(length):
    return {f"/d/{n or ''}": page(f"Page {n}.", f"{n + 1}") for n in range(length)}


def texts(got):
    return sorted(text.strip() for text in got.texts.values())


def test_a_crawl_keeps_to_its_site_and_path_and_takes_each_page_once(tmp_path):
    with Site({}) as other, Site({}) as site:
        links = ["a", "a#top", "a?utm_source=x", "index.html", "copy", "old", "away", "up", "a.png"]
        links += ["m.pdf", "n.md", "/docs-old/", "../blog", f"{other.url}/docs/", "http://["]
        site.pages |= {
            "/docs": moved("/docs/"),
            "/docs/": page("Home.", *links, "%2e%2e/blog", "mailto:a@b.c", "gone"),
            "/docs/a": page("A.", "/docs/"),
            "/docs/copy": page("A."),
            "/docs/old": moved("a"),
            "/docs/away": moved(f"{other.url}/docs/"),
            "/docs/up": moved("/blog"),
            "/docs/m.pdf": (200, {"Content-Type": "application/pdf"}, pdf([(11, 700, "M.")])),
            "/docs/n.md": (200, PLAIN, "[N](latin)"),
            "/docs/latin": (200, {"Content-Type": "text/html; charset=latin-1"}, b"Caf\xe9"),
        }
        got = Gathered(tmp_path, f"{site.url}/docs")

    assert texts(got) == ["A.", "Café", "Home.", "M.", "[N](latin)"]
    assert not other.asked and "not under /docs/: 2 pages" in got.said("counted")
    assert sorted(site.asked) == sorted([*site.pages, "/robots.txt", "/docs/gone"])
    assert got.said("failed") == f"{site.url}/docs/gone: The server answered 404 Not Found."
    names = ("index.html", "a.html", "m.pdf", "n.md", "latin.html")
    assert set(got.copies) == {f"127.0.0.1-docs/{name}" for name in names}
    assert not got.collected.out_of_reach("127.0.0.1-docs", f"{site.url}/docs/gone")


def test_what_a_site_asks_of_robots_is_honoured(tmp_path, monkeypatch):
    waits = []
    monkeypatch.setattr(crawling.time, "sleep", waits.append)
    links = ("private/a", "private/open", "trap", "unlisted", "end", "header", "others")
    pages = {
        "/robots.txt": moved("/rules"),
        "/rules": "User-agent: offbook\nDisallow: /private\nAllow: /private/open\nCrawl-delay: 20",
        "/": page("Home.", *links) + '<a rel="nofollow" href="never"></a>',
        "/private/open": page("Open."),
        "/trap": moved("/private/b"),
        "/unlisted": '<meta name="ROBOTS" content="NOINDEX">' + page("PRIVATE", "beyond"),
        "/beyond": page("Beyond."),
        "/end": '<meta name="robots" content="nofollow">' + page("End.", "never"),
        "/header": (200, {"X-Robots-Tag": "noindex, nofollow"}, page("PRIVATE", "never")),
        "/others": (200, {"X-Robots-Tag": "otherbot: noindex"}, page("Others.")),
    }
    with Site(pages) as site:
        got = Gathered(tmp_path, site.url)
    assert texts(got) == ["Beyond.", "End.", "Home.", "Open.", "Others."]
    assert sorted(site.asked) == sorted(pages) and not got.holds("PRIVATE")
    assert "Barred by robots.txt: 2" in got.said("counted")
    assert len(waits) == 8 and all(10 < wait <= 20 for wait in waits[1:])


@pytest.mark.parametrize(
    ("robots", "taken", "said"),
    [
        ((403, {}, ""), 2, ""),
        ((503, {}, ""), 0, "robots.txt answered 503"),
        ("User-agent: *\nDisallow: /", 0, "robots.txt bars it"),
        ("User-agent: *\nCrawl-delay: 3600", 1, "asks for 3600 s"),
    ],
)
def test_a_missing_robots_file_allows_all_and_a_failing_one_nothing(tmp_path, robots, taken, said):
    with Site(chain(2) | {"/robots.txt": robots}) as site:
        got = Gathered(tmp_path, f"{site.url}/d/")
    assert len(got.texts) == taken and said in got.said("failed") + got.said("partial")
    assert ("/d/" in site.asked) == bool(taken)


@pytest.mark.parametrize(
    ("limit", "value", "taken", "said"),
    [
        ("CRAWL_DEPTH", 9, 3, "limit of 3 pages, with 1 more found"),
        ("CRAWL_DEPTH", 1, 2, "over 1 links"),
        ("CRAWL_BYTES", 10, 1, "MiB"),
        ("CRAWL_SECONDS", 0, 1, "limit of 0 s"),
    ],
)
def test_the_bound_that_stops_a_crawl_is_named(tmp_path, monkeypatch, limit, value, taken, said):
    monkeypatch.setattr(limits, limit, value)
    with Site(chain(9)) as site:
        got = Gathered(tmp_path, f"{site.url}/d/", max_pages=3)
    assert len(got.texts) == taken and said in got.said("partial")


def test_pages_behind_a_failure_are_kept_and_so_is_a_dead_site(tmp_path):
    with Site(chain(3) | {"/d/2": page("Last.")}) as site:
        url = f"{site.url}/d/"
        whole = Gathered(tmp_path, url)
        site.pages["/d/1"] = (500, {}, "")
        failing = Gathered(tmp_path, url)
    dead = Gathered(tmp_path, url)

    assert "500" in failing.said("failed") and "cannot be reached" in dead.said("failed")
    for got in (failing, dead):
        assert got.copies == whole.copies and got.collected.out_of_reach("127.0.0.1-d", f"{url}2")


def test_a_slow_large_or_circling_page_is_named_and_the_rest_go_on(tmp_path, monkeypatch):
    monkeypatch.setattr(fetching, "REQUEST_SECONDS", 1)
    monkeypatch.setattr(limits, "TEXT_FILE_BYTES", 500)
    pages = {
        "/": page("Home.", "slow", "large", "round", "last"),
        "/slow": lambda: time.sleep(2) or "",
        "/large": "a" * 501,
        "/round": moved("round"),
        "/last": page("Last."),
    }
    with Site(pages) as site:
        got = Gathered(tmp_path, site.url)
    slow, large, circling = got.said("failed").split("\n")
    assert "too long" in slow and "over the limit" in large and "redirects more" in circling
    assert texts(got) == ["Home.", "Last."]


def test_a_login_is_sent_but_never_kept_even_from_a_notebook(tmp_path):
    async def notebook(url):
        return Gathered(tmp_path, url)

    with Site({"/?token=sword": page("Home.")}) as site:
        got = asyncio.run(notebook(site.url.replace("//", "//orla:sword@") + "/?token=sword"))
    assert texts(got) == ["Home."] and not got.holds("sword")
    assert site.logins == {"Basic b3JsYTpzd29yZA=="}


def test_a_site_is_reached_through_the_proxy_and_its_host_is_the_library(tmp_path, monkeypatch):
    page = "http://locks.invalid/docs/tolls.html"
    with Site({page: "<h1>Tolls</h1>"}) as proxy:
        monkeypatch.setenv("http_proxy", proxy.url)
        monkeypatch.setenv("no_proxy", "other.invalid")
        assert Gathered(tmp_path, page).documents[page].library == "locks.invalid"
