"""The agent's limits. docs/configuration.md lists them with those of the other packages."""

QUESTION_LENGTH = 2_000
WORD_LENGTH = 100
CONVERSATION_NAME_LENGTH = 200
DOWNLOAD_ROWS = 1_000_000
# Turns that wait for the model at once. Each holds one of the server's threads.
MODEL_QUEUE = 24
# More of one user's API requests wait without holding a thread.
TURNS_A_USER = 32
API_THREADS = 500
REQUEST_BYTES = 1_000_000
SIGN_INS_PER_MINUTE = 10
SESSION_DAYS = 15
LEAST_PASSWORD_LENGTH = 8
SAMPLE_NODES = 1_000
SAMPLE_HOPS = 5
