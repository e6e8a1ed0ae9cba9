/* The rule catalogue as `explain` and `rules` show it: their options, and the rows that those
 * select. */
#ifndef TV_CLI_CATALOGUE_H
#define TV_CLI_CATALOGUE_H

#include "core/rule.h"
#include "core/text.h"

typedef struct catalogue_row {
    const tv_rule *rule;
    const char *op; /* whose rule file has it; NULL for a rule in C */
} catalogue_row;

typedef struct catalogue {
    const char *format;
    TV_VECTOR(catalogue_row) rows;
    bool is_whole; /* no selector was given */
} catalogue;

/* Parses [--rules DIR] [--format text|json|markdown] [SELECTOR...]. The rows last as long as the
 * arena. */
catalogue read_catalogue(tv_arena *arena, int argc, char **argv, const char *usage,
                         const char *description);

/* Prints the rows as JSON Lines or Markdown if the format asks for that, and else each through
 * `append_text`. */
void print_catalogue(tv_arena *arena, const catalogue *selected,
                     void (*append_text)(tv_buffer *out, const catalogue *selected, size_t row));

#endif
