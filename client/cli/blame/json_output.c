#include "cli/blame/output.h"

static void write_changes(tv_json_writer *json, const changes *near) {
    tv_open_array(json, "changes");
    for (size_t i = 0; near && i < near->nearest.count; i++) {
        const change *one = &near->nearest.at[i];
        tv_open_object(json, NULL);
        tv_write_string(json, "action", one->action);
        tv_write_string(json, "kind", one->kind);
        tv_write_string(json, "id", one->id);
        tv_write_string(json, "detail", one->detail);
        tv_close_object(json);
    }
    tv_close_array(json);
    if (near && near->more_near)
        tv_write_unsigned(json, "changes_omitted", near->more_near);
}

void print_fault_line(json_lines *lines, const fault *found, const changes *near) {
    static const char *const origins[] = {
        [ORIGIN_PASS] = "pass",
        [ORIGIN_FRONT_END] = "front_end",
        [ORIGIN_BETWEEN] = "between",
        [ORIGIN_UNKNOWN] = "unknown",
    };
    tv_json_writer *json = lines->json;
    const tensorvet_diagnostic *diagnostic = found->seen.diagnostic;
    tv_open_object(json, NULL);
    tv_write_string(json, "function", found->function);
    tv_write_string(json, "pass", found->origin == ORIGIN_FRONT_END ? "front end" : found->pass);
    tv_write_string(json, "rule", diagnostic->rule);
    tv_write_string(json, "severity", tv_severity_name(diagnostic->severity));
    tv_write_string(json, "origin", origins[found->origin]);
    if (found->was_left)
        tv_write_bool(json, "left_in_place", true);
    if (found->before)
        write_stage(json, "from", found->before->place->stage);
    write_stage(json, "to", found->new_graph->file->place.stage);
    tv_write_string(json, "source", found->seen.file->path);
    tv_write_string(json, "graph", found->seen.function);
    tv_write_nonempty(json, "op", found->seen.about.op);
    tv_write_nonempty(json, "tensor", found->seen.about.tensor);
    tv_write_unsigned(json, "count", found->count);
    tv_write_diagnostic(json, "diagnostic", diagnostic);
    write_changes(json, near);
    json_lines_end(lines);
}

void print_failure_line(json_lines *lines, const outcome *item) {
    tv_json_writer *json = lines->json;
    const char *function = item->file->place.function;
    tv_open_object(json, NULL);
    tv_write_string(json, "function", function && *function ? function : item->function);
    tv_write_string(json, "pass", NULL);
    tv_write_string(json, "rule", NULL);
    tv_write_string(json, "severity", "error");
    tv_write_string(json, "source", item->file->path);
    tv_write_string(json, "verdict", "error");
    tv_write_string(json, "message", placed_error(lines->per_line, item));
    json_lines_end(lines);
}
