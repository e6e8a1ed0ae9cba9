#include "cli/check/output.h"
#include "cli/commands.h"
#include "cli/common/terminal.h"

enum {
    KEY_FORMAT = 0x2000,
    KEY_COLOR,
};

typedef enum {
    FORMAT_TEXT,
    FORMAT_JSON,
    FORMAT_SARIF
} output_format;

typedef struct {
    check_options options;
    tv_strings paths;
    output_format format;
    const char *colour;
    bool is_verbose;
} arguments;

/* NOLINTNEXTLINE(readability-non-const-parameter): argp's signature */
static error_t parse_option(int key, char *value, struct argp_state *state) {
    static const char *const formats[] = {"text", "json", "sarif"};
    arguments *given = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &given->options;
        break;
    case KEY_FORMAT:
        given->format = (output_format)option_choice(given->options.arena, "--format", value,
                                                     formats, TV_COUNT(formats));
        break;
    case KEY_COLOR:
        given->colour = value;
        break;
    case 'v':
        given->is_verbose = true;
        break;
    case ARGP_KEY_ARGS:
        given->paths = (tv_strings){(const char **)state->argv + state->next,
                                    (size_t)(state->argc - state->next)};
        break;
    case ARGP_KEY_NO_ARGS:
        argp_error(state, "name a file, a directory, or - for standard input");
        break;
    default:
        return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

int command_check(tv_arena *arena, int argc, char **argv) {
    static const struct argp_option table[] = {
        {NULL, 0, NULL, 0, "Output:", 1},
        {"format", KEY_FORMAT, "FORMAT", 0, "text (default), json or sarif"},
        {"color", KEY_COLOR, "WHEN", 0, "auto (default), always or never"},
        {"verbose", 'v', NULL, 0, "Fold nothing, and name the rules that were not checked"},
        {0},
    };
    static const struct argp_child children[] = {{&check_options_parser}, {0}};
    static const struct argp parser = {
        table, parse_option, "PATH...",
        "Checks descriptions and PyPTO dumps. A PATH is a .json or .jsonl file, a directory, or - "
        "for JSON Lines on standard input."
        "\vThe exit status is 2 if anything was an error, else 1 if anything is invalid, else 3 if "
        "anything is unknown, else 0.",
        children};

    arguments *given = TV_NEW(arena, arguments, 1);
    *given = (arguments){.options.arena = arena, .colour = "auto"};
    argp_parse(&parser, argc, argv, 0, NULL, given);

    bool has_colour = wants_colour(arena, given->colour);
    session *run = session_open(arena, &given->options);
    output out = given->format == FORMAT_JSON    ? json_output(run)
                 : given->format == FORMAT_SARIF ? sarif_output(run, given->is_verbose)
                                                 : text_output(run, has_colour, given->is_verbose);
    run->context = out.state;
    run->deliver = out.deliver;
    session_check(run, find_inputs(arena, given->paths));
    if (out.finish)
        out.finish(out.state);
    return session_finish(run);
}
