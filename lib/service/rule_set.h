/* All the rules in force: the catalogue, and the digests that go into keys. A rule set never
 * changes, so threads may share it. */
#ifndef TV_SERVICE_RULE_SET_H
#define TV_SERVICE_RULE_SET_H

#include "core/embedded.h"
#include "core/rule.h"
#include "model/description.h"

typedef struct tv_rule_set tv_rule_set;

/* The built-in rules, with the ops of `site` added or replaced. NULL on an error. */
tv_rule_set *tv_rule_set_new(tv_text_files site, tv_error *error);
void tv_rule_set_free(tv_rule_set *rules);

/* Every rule, family by family. */
tv_rule_table tv_rule_set_catalogue(const tv_rule_set *rules);
const struct tv_op_rules *tv_rule_set_ops(const tv_rule_set *rules);

/* Raises, with the nearest id, unless the selector matches some rule. */
void tv_rule_set_require_selector(const tv_rule_set *rules, tv_arena *arena, const char *selector);

/* TENSORVET_DIGEST_SIZE bytes: of the whole set, and of the part that decides one description. The
 * second does not change with another op's rule file. */
const uint8_t *tv_rule_set_digest(const tv_rule_set *rules);
const uint8_t *tv_rule_set_digest_for(const tv_rule_set *rules, const tv_description *description);

#endif
