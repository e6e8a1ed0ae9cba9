/* The limits that a caller can run into. docs/descriptions.md and the handshake state them. */
#ifndef TV_CORE_LIMITS_H
#define TV_CORE_LIMITS_H

enum {
    TV_MAX_FRAME_BYTES = 256 << 20,
    TV_MAX_GRAPH_OPS = 4000000,
    TV_MAX_GRAPH_TENSORS = 4000000,
    TV_MAX_VALUES = 4000000,
    TV_MAX_RANK = 16,
    TV_MAX_NESTING = 256,
    TV_MAX_DIAGNOSTICS = 1000,
    TV_MAX_CONNECTIONS = 4096,
    TV_MAX_BATCH = 100000,
    /* Severity overrides; and the selectors in a graph's `checks` or `skip`. */
    TV_MAX_OVERRIDES = 1000,
    /* Symbols, attributes and the like, in one list. */
    TV_MAX_ENTRIES = 1000000,
};

/* Working memory for one description. */
#define TV_MAX_CHECK_BYTES ((size_t)4 << 30)
/* Compiled rule files, all together. */
#define TV_MAX_RULE_SET_BYTES ((size_t)256 << 20)

#endif
