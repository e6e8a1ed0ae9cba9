#ifndef TV_API_HANDLE_H
#define TV_API_HANDLE_H

#include <tensorvet/checker.h>

#include "service/rule_set.h"

struct tensorvet_checker {
    tv_rule_set *rules; /* NULL on an error */
    tv_error error;
    tv_arena arena;
    TV_LIST(tensorvet_rule) catalogue;
};

#endif
