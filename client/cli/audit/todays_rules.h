/* The rules that a replay checks with. */
#ifndef TV_CLI_AUDIT_TODAYS_RULES_H
#define TV_CLI_AUDIT_TODAYS_RULES_H

#include "cli/audit/audit.h"
#include "service/rule_set.h"

/* This program's own, with the site rules of --rules, or else with those that the record says are
 * in force. They last as long as the request's arena. May raise. */
const tv_rule_set *load_todays_rules(const audit_request *request);

#endif
