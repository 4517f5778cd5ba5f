/* ---- The server. Each line of input gets one reply, whose last line is `ok` or begins with `error`. ---- */

enum { lw_protocol_version = 1, lw_longest_line = 64 << 20 };

typedef struct lw_command {
    const char* name;
    /* In brackets if it may be left out, and empty if nothing may follow the name. */
    const char* operand;
    const char* help;
    /* The operand lies in the line, and may be changed. */
    bool (*perform)(char* operand);
} lw_command;

/* The outputs of the last call. They stay through timed runs and new bindings, but not through a call that fails. */
static lw_array lw_results[lw_argument_count];
static bool lw_has_quit;

static void lw_tell(const char* severity, const char* text) {
    fprintf(lw_out, "%s ", severity);
    lw_put_plainly(text);
    fputc('\n', lw_out);
}

static void lw_forget_results(void) {
    for (int index = 0; index < lw_argument_count; index++) {
        free(lw_results[index].elements);
        lw_results[index].elements = NULL;
    }
}

/* Ends the text where it lies, and takes off a pair of quotes around it. */
static char* lw_unquoted(char* string) {
    lw_text text = lw_trimmed(lw_text_of(string));
    if (text.length >= 2 && (text.at[0] == '"' || text.at[0] == '\'') && text.at[text.length - 1] == text.at[0]) {
        text.at++;
        text.length -= 2;
    }
    string += text.at - string;
    string[text.length] = '\0';
    return string;
}

/* Cuts `NAME=VALUE` in two, and gives the value or NULL. */
static char* lw_split_binding(char* operand, lw_text* name) {
    char* equals = strchr(operand, '=');
    *name = lw_trimmed(lw_name_in(operand));
    if (equals == NULL || name->length == 0) {
        lw_refuse("'%.200s' is not a binding: write NAME=VALUE", operand);
        return NULL;
    }
    return lw_unquoted(equals + 1);
}

static bool lw_serve_version(char* operand) {
    (void)operand;
    fprintf(lw_out, "version %d %s\n", lw_protocol_version, lw_pipeline_entries.name);
    return true;
}

static bool lw_serve_parameters(char* operand) {
    (void)operand;
    for (const lw_argument* argument = lw_arguments; argument < lw_arguments_end; argument++) {
        const lw_spelling type = lw_type_name(argument->type);
        if (lw_is_buffer(argument)) {
            fprintf(lw_out, "%s %s %d ", lw_is_input(argument) ? "input" : "output", type.text,
                    argument->declared->dimensions);
        } else if (lw_is_scalar(argument)) {
            fprintf(lw_out, "scalar %s %s ", type.text, lw_spell_at(argument->type, &argument->scalar).text);
        } else {
            continue;
        }
        lw_put_plainly(argument->declared->name);
        fputc('\n', lw_out);
    }
    return true;
}

static bool lw_serve_set(char* operand) {
    lw_text name;
    const char* value = lw_split_binding(operand, &name);
    return value != NULL && lw_bind(name, value);
}

static bool lw_serve_unset(char* operand) {
    lw_argument* argument = lw_argument_named(lw_text_of(operand));
    return argument != NULL && lw_unbind(argument);
}

static bool lw_serve_extents(char* operand) {
    if (strcmp(operand, "auto") != 0) {
        return lw_choose_extents(lw_text_of(operand));
    }
    lw_size_choice = lw_automatic;
    return true;
}

static bool lw_serve_option(char* operand) {
    lw_text name;
    const char* value = lw_split_binding(operand, &name);
    operand[name.length] = '\0';
    return value != NULL && lw_succeeded(lw_pipeline_entries.set_option(operand, value));
}

static bool lw_serve_call(char* operand) {
    double ms = 0;
    (void)operand;
    lw_forget_results();
    bool is_done = lw_compute(&ms);
    for (int index = 0; is_done && index < lw_argument_count; index++) {
        is_done = !lw_is_output(&lw_arguments[index]) || lw_fetch(&lw_arguments[index], &lw_results[index]);
    }
    if (is_done) {
        fprintf(lw_out, "call ms %.6f\n", ms);
    } else {
        lw_forget_results();
    }
    return is_done;
}

static const lw_array* lw_result_named(lw_text name) {
    const lw_argument* output = lw_argument_named(name);
    if (output != NULL && !lw_is_output(output)) {
        lw_refuse("'%.*s' is no output", LW_SHOWN(name));
    } else if (output != NULL && lw_results[output - lw_arguments].elements == NULL) {
        lw_refuse("'%.*s' has no values: the last call failed, or there was none", LW_SHOWN(name));
    } else if (output != NULL) {
        return &lw_results[output - lw_arguments];
    }
    return NULL;
}

static void lw_print_form(const lw_array* result) {
    fprintf(lw_out, "type %s\nsize%s%s\n", lw_type_name(result->type).text, result->shape.dimensions > 0 ? " " : "",
            lw_spell_size(&result->shape).text);
}

static bool lw_serve_size(char* operand) {
    const lw_array* result = lw_result_named(lw_text_of(operand));
    if (result != NULL) {
        lw_print_form(result);
    }
    return result != NULL;
}

static bool lw_serve_get(char* operand) {
    const lw_array* result = lw_result_named(lw_text_of(operand));
    if (result == NULL) {
        return false;
    }
    const int64_t width = result->shape.dimensions > 0 ? result->shape.axes[0].extent : 1;
    const int64_t count = lw_count_of(&result->shape);
    lw_print_form(result);
    for (int64_t index = 0; index < count; index++) {
        fprintf(lw_out, "%s%s%s", index % width == 0 ? "row " : ",",
                lw_spell_at(result->type, result->elements + (size_t)index * lw_bytes_of(result->type)).text,
                (index + 1) % width == 0 ? "\n" : "");
    }
    return true;
}

static bool lw_serve_save(char* operand) {
    lw_text name;
    const char* path = lw_split_binding(operand, &name);
    const lw_array* result = path != NULL ? lw_result_named(name) : NULL;
    return result != NULL && lw_write_npy(path, result);
}

/* Reads the number of runs, and makes one that is not timed. */
static bool lw_warm_up(const char* operand, int* runs) {
    double ms = 0;
    *runs = 1;
    lw_drops_prints = true;
    const bool is_warm = (operand[0] == '\0' || lw_parse_runs(lw_text_of(operand), runs)) && lw_compute(&ms);
    lw_drops_prints = false;
    return is_warm;
}

static bool lw_serve_time(char* operand) {
    lw_times times = {0, 0, 0};
    if (!lw_warm_up(operand, &times.runs) || !lw_time(times.runs, &times)) {
        return false;
    }
    lw_print_times(&times);
    return true;
}

static bool lw_serve_profile(char* operand) {
    int runs = 0;
    if (!lw_warm_up(operand, &runs) || !lw_profile(runs)) {
        return false;
    }
    lw_print_shares(runs);
    return true;
}

static bool lw_serve_quit(char* operand) {
    (void)operand;
    lw_has_quit = true;
    return true;
}

static bool lw_serve_help(char* operand);

static const lw_command lw_commands[] = {
    {"parameters", "", "List the inputs, scalars and outputs", lw_serve_parameters},
    {"set", "NAME=VALUE", "Bind an input, a scalar or a layout", lw_serve_set},
    {"unset", "NAME", "Give it what it has without a binding", lw_serve_unset},
    {"extents", "SIZE", "Size the outputs: 640,480, with MIN:EXTENT entries, estimate or auto", lw_serve_extents},
    {"option", "NAME=VALUE", "Set threads, or an option of the device", lw_serve_option},
    {"call", "", "Run the pipeline once, and keep its outputs", lw_serve_call},
    {"size", "NAME", "Give an output's type and size", lw_serve_size},
    {"get", "NAME", "Give those, and its values row by row", lw_serve_get},
    {"save", "NAME=FILE", "Write an output to a .npy file", lw_serve_save},
    {"time", "[RUNS]", "Give the median and the best time of warm runs", lw_serve_time},
    {"profile", "[RUNS]", "Give the time of each stage, kernel and copy", lw_serve_profile},
    {"version", "", "Give the protocol's version and the pipeline's name", lw_serve_version},
    {"help", "", "List the commands", lw_serve_help},
    {"quit", "", "End, as the end of the input does", lw_serve_quit},
    {NULL, NULL, NULL, NULL},
};

static void lw_print_commands(const char* prefix) {
    for (const lw_command* command = lw_commands; command->name != NULL; command++) {
        fprintf(lw_out, "%s %s %-*s%s\n", prefix, command->name, 27 - (int)strlen(command->name), command->operand,
                command->help);
    }
}

static bool lw_serve_help(char* operand) {
    (void)operand;
    lw_print_commands("command");
    return true;
}

static bool lw_serve_line(char* line) {
    lw_text text = lw_text_of(line);
    lw_skip(&text, "\xEF\xBB\xBF");
    text = lw_trimmed(text);
    line += text.at - line;
    line[text.length] = '\0';
    if (text.length == 0 || line[0] == '#') {
        return true;
    }
    text.length = strcspn(line, " \t");
    char* operand = line + text.length + strspn(line + text.length, " \t");
    for (const lw_command* command = lw_commands; command->name != NULL; command++) {
        if (!lw_is(text, command->name)) {
            continue;
        }
        if (command->operand[0] != '[' && (command->operand[0] == '\0') != (operand[0] == '\0')) {
            return lw_refuse("'%s' takes %s", command->name,
                             command->operand[0] != '\0' ? command->operand : "nothing");
        }
        return command->perform(operand);
    }
    return lw_refuse("'%.*s' is not a command: 'help' lists them", LW_SHOWN(text));
}

/* Gives false at the end of the input. Of a line that is too long it keeps the beginning, and counts one byte more. */
static bool lw_read_line(char* line, size_t* length) {
    int c = getchar();
    const bool has_line = c != EOF;
    for (*length = 0; c != EOF && c != '\n'; c = getchar()) {
        if (*length <= lw_longest_line) {
            line[(*length)++] = (char)c;
        }
    }
    line[*length] = '\0';
    return has_line;
}

static int lw_serve(void) {
    /* The system gives it pages only as far as lines reach. */
    char* line = (char*)malloc(lw_longest_line + 2);
    bool is_open = line != NULL || lw_refuse("there is no memory for a line");
    for (size_t length = 0; is_open && !lw_has_quit && lw_read_line(line, &length);) {
        if (length > lw_longest_line) {
            lw_tell("error", "the line is longer than 64 MiB: put the values in a .npy file");
        } else if (strlen(line) != length) {
            lw_tell("error", "the line holds a zero byte: send plain text, in UTF-8");
        } else if (lw_serve_line(line)) {
            fputs("ok\n", lw_out);
        } else {
            lw_tell("error", lw_cause);
        }
        is_open = fflush(lw_out) == 0 || lw_refuse("cannot write to standard output: %s", strerror(errno));
    }
    free(line);
    lw_forget_results();
    return is_open ? lw_done : lw_failed;
}

static int lw_open_server(char** words) {
    static const lw_option no_options[] = {{NULL, NULL, NULL, NULL}};
    const int status = lw_read_words(words, no_options, lw_bind);
    if (!lw_wants_help) {
        return status == lw_done ? lw_serve() : status;
    }
    lw_print_help("Reads commands from standard input, one to a line. Each reply ends with a line that is `ok` or\n"
                  "begins with `error`. Bindings and options on the command line hold from the start.",
                  no_options);
    fputs("\nCommands:\n", lw_out);
    lw_print_commands(" ");
    return lw_done;
}

int main(int argc, char** argv) {
    return lw_finish(lw_start() ? lw_open_server(argv + (argc > 0)) : lw_failed);
}
