#include "core/rule.h"

#include <string.h>

bool tv_rule_selected(const char *id, const char *selector) {
    size_t size = strlen(selector);
    return size && strncmp(id, selector, size) == 0 &&
           (id[size] == '\0' || id[size] == '.' || selector[size - 1] == '.');
}

const char *tv_level_name(tv_level level) {
    static const char *const names[] = {"note", "warning", "unknown", "unknown", "error"};
    return names[level];
}
