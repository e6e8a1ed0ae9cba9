/* Which rules run on a graph, and how severe their failures are: the selectors of a description,
 * the options, and the policy for PyPTO's dumps. */
#ifndef TV_CHECK_GRAPH_SELECTION_H
#define TV_CHECK_GRAPH_SELECTION_H

#include "check/graph/rules.h"

typedef struct tv_choice {
    bool runs;
    tv_level level;
} tv_choice;

/* Raises, with the nearest name, on an unknown selector, or on an unknown pass outside a dump. */
void tv_require_known_names(tv_inspection *in);

/* By position in tv_graph_rules. Reports what was asked for but cannot run. */
const tv_choice *tv_choose_graph_rules(tv_inspection *in);

/* By position in tv_access_rules; NULL if none is selected. */
const bool *tv_choose_access_rules(tv_inspection *in);

#endif
