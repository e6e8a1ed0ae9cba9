#ifndef TV_CHECK_LAYOUT_RULES_H
#define TV_CHECK_LAYOUT_RULES_H

#include "core/rule.h"

/* A row of tv_layout_rules, which must have it. */
const tv_rule *tv_layout_rule(const char *id);

#endif
