"""The stated limits. Input past one is refused at once; docs/limits.md lists them."""

MIB = 1024 * 1024

CARD_FILE_BYTES = 64 * MIB  # Pictures and archives: mostly pixels.
TEXT_FILE_BYTES = 8 * MIB  # JSON and plain text, also once unpacked.
YAML_FILE_BYTES = 2 * MIB  # YAML parses about a hundred times slower than JSON.
ARCHIVE_MEMBERS = 10_000
NESTING = 64
VALUES = 500_000  # In one document, with YAML aliases expanded.
FIELD_CHARS = 200_000
LORE_ENTRIES = 10_000

PATTERN_CHARS = 2_000
PATTERN_SECONDS = 0.25  # For one search of one text.

DEPTH = 1_000
REPEATS = 100_000
TRIALS = 1_000_000  # In one run.
RESPONSE_BYTES = 8 * MIB  # One answer from a server.
EXPANDED_CHARS = 4_000_000  # That macros may produce for one prompt.
EXPANDED_MACROS = 100_000  # Run for one prompt.
LABEL_CHARS = 1_000  # A card's name, version or tag.
LORE_PATTERN_SECONDS = 2.0  # For all the patterns of one lorebook, and then
LORE_PATTERN_SECONDS_A_PROMPT = 0.02  # this much more for each prompt.
CHECK_VALUES = 1_000  # In one list of a check.
PROBES = 2_000  # In one suite.
PNG_CHUNKS = 100_000
CONCURRENCY = 512  # Requests in flight to one server.
HISTORIES = 1_000  # In one suite.
APPROVAL_YAML_CHARS = 250_000  # A longer approval is written in the JSON form of YAML.
APPROVAL_FILE_BYTES = 64 * MIB  # With its card and suite, every other character escaped.
SOURCE_CHARS = 20_000  # The text of one `supported_by`.
RUBRIC_CHARS = 6_000  # A rubric's criteria, steps and levels together.
RUBRIC_STEPS = 20
SCENARIO_FILES = 100  # That one suite names, with those that they name.
LABEL_FILE_BYTES = 128 * MIB  # One file of labels: each row holds its whole conversation.
LABELS = 100_000  # Rows in one file of labels.
LABELLED_CHARS = 1_000_000  # A row's reply, its card, or one of its messages.
REVIEWED = 1_000  # Replies that one `review` draws.
RECORD_FILE_BYTES = 256 * MIB  # One file of a cartridge's records.
RECORDS = 500_000  # In one cartridge, with what it borrows.
RECORD_CHARS = 100_000  # One record's content.
MEMORY_FILE_BYTES = 64 * MIB  # One user's log of memories.
MEMORY_CHARS = 2_000  # One memory.
STREAM_BYTES = 64 * MIB  # One streamed answer, which repeats its envelope for every token.
CHAT_REQUEST_BYTES = 4 * MIB  # One request to `serve`.
CHAT_QUEUE = 64  # Requests to `serve` that wait for their turn.
VECTOR_FILE_BYTES = 16 * MIB  # One file of vectors/: 256 rows of up to 16,000 numbers.
QUERY_CHARS = 10_000  # One search of a cartridge. A longer user turn is cut for retrieval.
SHIPPED_BYTES = 4096 * MIB  # A cartridge that is pushed or pulled, once unpacked.
SHIPPED_FILES = 100_000  # In one such cartridge.
CHAT_FILE_BYTES = 64 * MIB  # One saved conversation.
TURN_BYTES = 1 * MIB  # One line that is piped to `chat`.
