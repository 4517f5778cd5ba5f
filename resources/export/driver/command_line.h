/* ---- The words of the command line that both forms take ---- */

typedef struct lw_option {
    const char* name;
    /* NULL for a flag. */
    const char* value;
    const char* help;
    /* Gives an exit status. */
    int (*take)(const char* name, const char* value);
} lw_option;

static bool lw_wants_help;

static int lw_usage_status(bool is_good) {
    return is_good ? lw_done : lw_wrong_usage;
}

static int lw_take_help(const char* name, const char* value) {
    (void)name;
    (void)value;
    lw_wants_help = true;
    return lw_done;
}

static int lw_take_extents(const char* name, const char* value) {
    return lw_usage_status(lw_choose_extents(lw_text_of(value)) || lw_refuse("--%s: %s", name, lw_cause));
}

static int lw_take_count(const char* name, const char* value) {
    return lw_usage_status(lw_succeeded(lw_pipeline_entries.set_option(name, value)) ||
                           lw_refuse("--%s: %s", name, lw_cause));
}

static int lw_take_device_option(const char* name, const char* value) {
    if (!lw_pipeline_entries.uses_device) {
        return lw_usage_status(
            lw_refuse("--%s: this program runs on the CPU; export to cuda, hip or opencl for a device", name));
    }
    if (strcmp(name, "default-group-size") == 0) {
        return lw_take_count(name, value);
    }
    return lw_succeeded(lw_pipeline_entries.set_option(name, value)) ? lw_done : lw_failed;
}

static const lw_option lw_common_options[] = {
    {"extents", "SIZE", "The outputs' size: 640,480,3, with MIN:EXTENT entries, or estimate", lw_take_extents},
    {"threads", "N", "How many threads run parallel loops; by default HL_NUM_THREADS", lw_take_count},
    {"device", "DEVICE", "The device, by its number or a part of its name", lw_take_device_option},
    {"build-option", "OPTION", "A further option for the kernels' compiler; it may be repeated", lw_take_device_option},
    {"default-group-size", "N", "The size of a group, for kernels without thread loops", lw_take_device_option},
    {"dump-kernels", "FOLDER", "Write the kernels' source there", lw_take_device_option},
    {"load-kernels", "FOLDER", "Compile the source that is there in place of the generated one", lw_take_device_option},
    {"help", NULL, "Print this", lw_take_help},
    {NULL, NULL, NULL, NULL},
};

static const lw_option* lw_find_option(const lw_option* options, lw_text name) {
    for (; options->name != NULL; options++) {
        if (lw_is(name, options->name)) {
            return options;
        }
    }
    return NULL;
}

static int lw_refuse_option(const char* word, lw_text name) {
    const bool was_fixed = lw_is(name, "target") || lw_is(name, "generator") || lw_is(name, "pipeline") ||
                           strncmp(word, "-D", 2) == 0 || strncmp(word, "-I", 2) == 0;
    lw_refuse(was_fixed ? "'%.200s' was fixed at export: export again to change it"
                        : "'%.200s' is not an option: --help lists them",
              word);
    return lw_wrong_usage;
}

/* Takes `--name`, `--name=value` or `--name value`, and moves `word` to the last word that it took. */
static int lw_take_option(char*** word, const lw_option* own_options) {
    lw_text rest = lw_text_of(strcmp(**word, "-h") == 0 ? "--help" : **word);
    const bool is_long = lw_skip(&rest, "--");
    const lw_text name = lw_next_part(&rest, "=");
    const lw_option* option = lw_find_option(own_options, name);
    option = option != NULL ? option : lw_find_option(lw_common_options, name);
    if (option == NULL || !is_long) {
        return lw_refuse_option(**word, name);
    }
    if (option->value == NULL) {
        return rest.at == NULL ? option->take(option->name, NULL)
                               : lw_usage_status(lw_refuse("--%s takes no value", option->name));
    }
    const char* value = rest.at != NULL ? rest.at : *++*word;
    return value != NULL ? option->take(option->name, value)
                         : lw_usage_status(lw_refuse("--%s needs its %s", option->name, option->value));
}

static lw_text lw_name_in(const char* binding) {
    const lw_text name = {binding, strcspn(binding, "=")};
    return name;
}

static int lw_check_binding(char** bindings, int count) {
    const char* word = bindings[count];
    const lw_text name = lw_name_in(word);
    if (name.length == 0 || word[name.length] != '=') {
        return lw_usage_status(lw_refuse("'%.200s' is not a binding: write NAME=VALUE", word));
    }
    const lw_argument* argument = lw_argument_with(name, "");
    for (int earlier = 0; earlier < count; earlier++) {
        if (strncmp(bindings[earlier], word, name.length + 1) == 0 ||
            (argument != NULL && argument == lw_argument_with(lw_name_in(bindings[earlier]), ""))) {
            return lw_usage_status(lw_refuse("'%.*s' is bound twice", LW_SHOWN(name)));
        }
    }
    return lw_done;
}

/* Takes the options, and then gives each binding to `bind`. It reorders the words. */
static int lw_read_words(char** words, const lw_option* own_options, bool (*bind)(lw_text name, const char* value)) {
    int status = lw_done;
    int bindings = 0;
    for (char** word = words; status == lw_done && !lw_wants_help && *word != NULL; word++) {
        if (**word == '-') {
            status = lw_take_option(&word, own_options);
        } else {
            words[bindings] = *word;
            status = lw_check_binding(words, bindings++);
        }
    }
    for (int index = 0; status == lw_done && !lw_wants_help && index < bindings; index++) {
        const lw_text name = lw_name_in(words[index]);
        status = bind(name, words[index] + name.length + 1) ? lw_done : lw_failed;
    }
    return status;
}

static void lw_print_options(const lw_option* options) {
    for (; options->name != NULL; options++) {
        if (options->take != lw_take_device_option || lw_pipeline_entries.uses_device) {
            fprintf(lw_out, "  --%s %-*s%s\n", options->name, 25 - (int)strlen(options->name),
                    options->value != NULL ? options->value : "", options->help);
        }
    }
}

static void lw_print_parameter(const lw_argument* argument) {
    const struct halide_filter_argument_t* declared = argument->declared;
    const char* kind = lw_is_input(argument) ? "input" : lw_is_output(argument) ? "output" : "scalar";
    fprintf(lw_out, "  %-27s %s of %s", declared->name, kind, lw_type_name(argument->type).text);
    if (lw_is_buffer(argument)) {
        fprintf(lw_out, " with %d dimension%s", declared->dimensions, declared->dimensions == 1 ? "" : "s");
    }
    if (declared->scalar_min != NULL) {
        fprintf(lw_out, ", at least %s", lw_spell_at(argument->type, declared->scalar_min).text);
    }
    if (declared->scalar_max != NULL) {
        fprintf(lw_out, ", at most %s", lw_spell_at(argument->type, declared->scalar_max).text);
    }
    fprintf(lw_out, "%s%s%s\n", argument->facts->usual[0] != '\0' ? ", by default " : "", argument->facts->usual,
            argument->layout != lw_fixed ? ", planar or interleaved" : "");
}

static void lw_print_help(const char* summary, const lw_option* own_options) {
    fprintf(lw_out, "Usage: %s [NAME=VALUE...] [OPTIONS]\n\n%s\n\nParameters:\n", lw_pipeline_entries.name, summary);
    for (const lw_argument* argument = lw_arguments; argument < lw_arguments_end; argument++) {
        if (lw_is_buffer(argument) || lw_is_scalar(argument)) {
            lw_print_parameter(argument);
        }
    }
    for (const char* const* fixed = lw_generator_params; *fixed != NULL; fixed += 2) {
        fprintf(lw_out, "  %-27s fixed at export as %s\n", fixed[0], fixed[1]);
    }
    fputs("\nBindings:\n"
          "  NAME=photo.npy              An input from a file, whose last axis is dimension 0\n"
          "  NAME=noise:640,480:0..99    Seeded noise of this size, or of the size fit, and if given in this range\n"
          "  NAME=values:1,0,-1/2,0,-2   These values; a slash ends a row\n"
          "  NAME=elements:2,2=1,2,3,4   This size, and each element, with dimension 0 innermost\n"
          "  NAME.layout=interleaved     Or planar, for a buffer whose strides are free\n"
          "  NAME=3                      A scalar\n"
          "\nOptions:\n",
          lw_out);
    lw_print_options(own_options);
    lw_print_options(lw_common_options);
}
