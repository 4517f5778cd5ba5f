/* ---- The executable: one run, and perhaps timed ones after it ---- */

static int lw_timed_runs;
static bool lw_wants_profile;
static bool lw_wants_json;
/* The file of each output that is named. */
static const char* lw_output_paths[lw_argument_count];

static void lw_tell(const char* severity, const char* text) {
    fprintf(stderr, "%s: %s: %s\n", lw_pipeline_entries.name, severity, text);
}

static int lw_take_runs(const char* name, const char* value) {
    return lw_usage_status(lw_parse_runs(lw_text_of(value), &lw_timed_runs) || lw_refuse("--%s: %s", name, lw_cause));
}

static int lw_take_flag(const char* name, const char* value) {
    (void)value;
    *(strcmp(name, "json") == 0 ? &lw_wants_json : &lw_wants_profile) = true;
    return lw_done;
}

static const lw_option lw_own_options[] = {
    {"runs", "N", "Time N further runs, and print their median and the best", lw_take_runs},
    {"profile", NULL, "Print the time of each stage, kernel and copy", lw_take_flag},
    {"json", NULL, "Print the times as one JSON object", lw_take_flag},
    {NULL, NULL, NULL, NULL},
};

static bool lw_bind_word(lw_text name, const char* value) {
    const lw_argument* argument = lw_argument_with(name, "");
    if (argument == NULL || !lw_is_output(argument)) {
        return lw_bind(name, value);
    }
    lw_output_paths[argument - lw_arguments] = value;
    return true;
}

/* Before the run, so that a slip in a name costs no wait and leaves no output half done. */
static int lw_check_output_paths(void) {
    char* targets[lw_argument_count] = {NULL};
    int status = lw_done;
    for (int index = 0; status == lw_done && index < lw_argument_count; index++) {
        if (lw_output_paths[index] == NULL) {
            continue;
        }
        targets[index] = lw_output_target(lw_output_paths[index]);
        status = targets[index] != NULL ? lw_done : lw_failed;
        for (int earlier = 0; status == lw_done && earlier < index; earlier++) {
            if (targets[earlier] != NULL && strcmp(targets[earlier], targets[index]) == 0) {
                status = lw_usage_status(lw_refuse("two outputs would be written to '%s'", lw_output_paths[index]));
            }
        }
    }
    for (int index = 0; index < lw_argument_count; index++) {
        free(targets[index]);
    }
    return status;
}

static bool lw_write_outputs(bool is_timed) {
    const char* first_output = NULL;
    bool has_file = false;
    for (int index = 0; index < lw_argument_count; index++) {
        lw_argument* output = &lw_arguments[index];
        lw_array array;
        first_output = first_output == NULL && lw_is_output(output) ? output->declared->name : first_output;
        if (lw_output_paths[index] == NULL) {
            continue;
        }
        has_file = lw_fetch(output, &array) && lw_write_npy(lw_output_paths[index], &array);
        free(array.elements);
        if (!has_file) {
            return false;
        }
    }
    if (!has_file && !is_timed && first_output != NULL) {
        lw_remark("notice", "the pipeline ran, but no file is named for an output: add %s=FILE.npy to keep it",
                  first_output);
    }
    return true;
}

static void lw_print_json_string(const char* text) {
    fputc('"', lw_out);
    for (; *text != '\0'; text++) {
        const unsigned char c = (unsigned char)*text;
        fprintf(lw_out, c < ' ' ? "\\u%04x" : c == '"' || c == '\\' ? "\\%c" : "%c", c);
    }
    fputc('"', lw_out);
}

static void lw_print_json(const lw_times* times) {
    fprintf(lw_out, "{\"run_ms\":%.6f,\"best_ms\":%.6f,\"runs\":%d", times->median_ms, times->best_ms, times->runs);
    fputs(lw_wants_profile ? ",\"stages\":[" : "", lw_out);
    for (size_t index = 0; index < lw_share_count; index++) {
        fputs(index > 0 ? ",{\"name\":" : "{\"name\":", lw_out);
        lw_print_json_string(lw_shares[index].what);
        fprintf(lw_out, ",\"ms\":%.6f,\"count\":%g}", lw_shares[index].ms / times->runs,
                (double)lw_shares[index].count / times->runs);
    }
    fputs(lw_wants_profile ? "]}\n" : "}\n", lw_out);
}

static bool lw_measure(void) {
    lw_times times = {0, 0, 0};
    if (!lw_time(lw_timed_runs > 0 ? lw_timed_runs : 1, &times) || (lw_wants_profile && !lw_profile(times.runs))) {
        return false;
    }
    if (lw_wants_json) {
        lw_print_json(&times);
    } else {
        lw_print_times(&times);
        lw_print_shares(times.runs);
    }
    return true;
}

static int lw_execute(char** words) {
    int status = lw_read_words(words, lw_own_options, lw_bind_word);
    if (lw_wants_help) {
        lw_print_help("Runs the pipeline once, and writes each output that is named, as in NAME=result.npy.\n"
                      "Exit status: 0 done, 1 the pipeline or its data is at fault, 2 wrong usage.",
                      lw_own_options);
        return lw_done;
    }
    status = status == lw_done ? lw_check_output_paths() : status;
    if (status != lw_done) {
        return status;
    }
    const bool is_timed = lw_timed_runs > 0 || lw_wants_profile || lw_wants_json;
    double cold_ms = 0;
    return lw_compute(&cold_ms) && lw_write_outputs(is_timed) && (!is_timed || lw_measure()) ? lw_done : lw_failed;
}

int main(int argc, char** argv) {
    return lw_finish(lw_start() ? lw_execute(argv + (argc > 0)) : lw_failed);
}
