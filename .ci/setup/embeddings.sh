# The real sentence model for the routing tests. Heddle downloads it on first use, as it does for a user.
export HEDDLE_TEST_EMBEDDINGS=Xenova/all-MiniLM-L6-v2
