/* The ops that rule files define, as the rest of the library sees them. */
#ifndef TV_CHECK_OP_OP_RULES_H
#define TV_CHECK_OP_OP_RULES_H

#include "core/embedded.h"
#include "core/rule.h"
#include "core/text.h"

typedef struct tv_op_rules tv_op_rules;

/* Compiles rule files into `arena`; a later file replaces an earlier one's op. The result never
 * changes, and keeps no pointer into `site`. Raises "FILE:LINE: cause" for a mistake. */
const tv_op_rules *tv_op_rules_load(tv_arena *arena, tv_text_files builtin, tv_text_files site);

typedef struct tv_op_source {
    const char *type;
    tv_text_file file;
    tv_rule_table rules;
} tv_op_source;

/* The ops, sorted by type. */
size_t tv_op_rules_count(const tv_op_rules *rules);
tv_op_source tv_op_rules_at(const tv_op_rules *rules, size_t index);

/* The rules that the engine itself reports: op.*. */
extern const tv_rule_table tv_op_engine_rules;

#endif
