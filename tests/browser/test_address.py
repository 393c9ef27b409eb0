import pytest
from hypothesis import given
from hypothesis import strategies as st

from truehand import TruehandError
from truehand.browser.address import normalized


@pytest.mark.parametrize(
    ("written", "url"),
    [
        ("example.com", "https://example.com"),
        (" example.com:8443/a b?c=d:e ", "https://example.com:8443/a b?c=d:e"),
        ("//example.com", "https://example.com"),
        ("bücher.example", "https://bücher.example"),
        ("localhost:3000", "http://localhost:3000"),
        ("app.localhost/x", "http://app.localhost/x"),
        ("192.0.2.1:81", "http://192.0.2.1:81"),
        ("[::1]:81", "http://[::1]:81"),
        ("HTTP://example.com/$(id);x", "http://example.com/$(id);x"),
        ("file:///tmp/a.html", "file:///tmp/a.html"),
        ("About:Blank", "about:blank"),
    ],
)
def test_an_address_gets_the_scheme_that_a_person_means(written, url):
    assert normalized(written) == url


@pytest.mark.parametrize(
    "written",
    [
        *("javascript:1", "java\nscript:alert(1)", "\x01javascript:alert(1)", "javascript%3Aalert(1)"),
        *("\u200bjavascript:alert(1)", "view-source:http://a", "data:text/html,x", "blob:http://a/b", "vbscript:x"),
        *("chrome://settings", "about:settings", "mailto:a@b.c", "", "two words", "http://", "a:99999", "http://[x"),
    ],
)
def test_what_is_no_web_address_is_refused(written):
    with pytest.raises(TruehandError) as refusal:
        normalized(written)
    assert refusal.value.code == "bad_arguments"


@given(st.lists(st.sampled_from(["", "", "\t", "\n", "\r", " "]), min_size=11, max_size=11), st.randoms())
def test_no_spelling_of_javascript_passes(gaps, random):
    letters = (random.choice([letter, letter.upper()]) for letter in "javascript:")
    with pytest.raises(TruehandError):
        normalized("".join(gap + letter for gap, letter in zip(gaps, letters, strict=True)) + "alert(1)")


@given(st.text())
def test_whatever_passes_has_an_allowed_scheme(written):
    try:
        url = normalized(written)
    except TruehandError:
        return
    assert url.startswith(("http://", "https://", "file:", "about:blank"))
