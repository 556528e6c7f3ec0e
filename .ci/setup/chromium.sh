# The browser for the tests of the console and the chat widget.
apt_install chromium
