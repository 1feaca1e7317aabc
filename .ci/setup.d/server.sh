# The explorer's tests drive a real browser.
debian chromium
