# Bubblewrap and a system Python, in which the tests of code execution run real code.
apt_install bubblewrap python3 util-linux
