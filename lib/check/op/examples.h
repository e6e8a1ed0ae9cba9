/* The examples of a rule file: its second YAML document. */
#ifndef TV_CHECK_OP_EXAMPLES_H
#define TV_CHECK_OP_EXAMPLES_H

#include "check/op/program.h"
#include "check/op/yaml.h"

typedef struct tv_example {
    size_t line;
    const char *name; /* NULL if it has none */
    tv_description description;
    TV_VECTOR(const tv_rule *) reports; /* exactly these rules */
    const char *verdict;                /* these two are NULL if it does not say */
    const char *says;
} tv_example;

typedef TV_VECTOR(tv_example) tv_examples;

/* `document` may be NULL. Raises "FILE:LINE: cause". */
tv_examples tv_read_examples(tv_arena *arena, const tv_program *program, const tv_yaml *document);
/* The same, from the program's own file. */
tv_examples tv_examples_of(tv_arena *arena, const tv_program *program);

/* A text or a list as an attribute, which points into the node. */
tv_attr tv_yaml_attr(tv_arena *arena, const tv_yaml *node);

typedef struct tv_example_results {
    size_t count;
    TV_VECTOR(const char *) failures; /* one for each that failed: "FILE:LINE: how" */
    /* Ids of the file's own rules that no example breaks, and that none evaluates and keeps. */
    TV_VECTOR(const char *) never_broken;
    TV_VECTOR(const char *) never_held;
} tv_example_results;

tv_example_results tv_run_examples(tv_arena *arena, const tv_program *program);

#endif
