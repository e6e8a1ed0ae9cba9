/* The YAML of a rule file, as a tree whose nodes know their lines. It takes no anchor, alias or
 * tag, so a tree is no larger than its text. Everything here raises "FILE:LINE: cause". */
#ifndef TV_CHECK_OP_YAML_H
#define TV_CHECK_OP_YAML_H

#include "core/embedded.h"
#include "model/values.h"

typedef enum tv_yaml_kind {
    TV_YAML_TEXT,
    TV_YAML_LIST,
    TV_YAML_MAP
} tv_yaml_kind;

typedef struct tv_yaml {
    tv_yaml_kind kind;
    bool is_quoted;
    const struct tv_yaml_source *source;
    size_t line;
    const char *key; /* in a map; else that of the enclosing entry, for messages */
    const char *text;
    TV_VECTOR(struct tv_yaml *) items;
} tv_yaml;

/* Reads the first `count` documents and no further. One that is missing is NULL. With
 * `expects_end`, another document is a mistake. */
void tv_yaml_read(tv_arena *arena, tv_text_file file, tv_yaml **documents, size_t count,
                  bool expects_end);

_Noreturn void tv_yaml_fail(const tv_yaml *node, const char *format, ...) TV_PRINTF(2, 3);

/* Each returns its node, or the text, if the node is of that kind. For NULL, the first two give an
 * empty one. `keys`, unless NULL, lists those that the map may have and ends with NULL. */
const tv_yaml *tv_yaml_map(const tv_yaml *node, const char *const *keys);
const tv_yaml *tv_yaml_list(const tv_yaml *node);
const char *tv_yaml_text(const tv_yaml *node);
/* A list's items, or else the node as the only one. */
const tv_yaml *tv_yaml_one_or_more(const tv_yaml *node);
/* The position of the node's text in `words`, which ends with NULL. */
size_t tv_yaml_choice(const tv_yaml *node, const char *const *words);
/* Whether it is `null`, `~` or nothing. */
bool tv_yaml_is_null(const tv_yaml *node);
/* A text as the bool, integer, float or string that it spells. The string is the node's own. */
tv_attr tv_yaml_scalar(const tv_yaml *node);

/* NULL if the map lacks the key. */
const tv_yaml *tv_yaml_find(const tv_yaml *map, const char *key);
const tv_yaml *tv_yaml_require(const tv_yaml *map, const char *key);

#endif
