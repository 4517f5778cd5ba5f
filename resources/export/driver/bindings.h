/* ---- The pipeline's arguments, and the NAME=VALUE words that bind them ---- */

typedef struct lw_argument {
    const struct halide_filter_argument_t* declared;
    const lw_facts* facts;
    lw_type type;
    bool is_bound;
    lw_element scalar;

    /* An input without data is noise in this range, of the size that suits the rest. */
    lw_array data;
    lw_range noise;
    /* Typed values, such as a filter's weights, say nothing about the size of an output. */
    bool suggests_size;
    lw_layout layout;

    /* Of an output: the size to try, and whether it must stay. */
    lw_shape wanted;
    bool is_stated;
    lw_shape shape;
    /* What the last bounds query asked for. */
    lw_shape needed;

    /* The memory, which suits `held`. An input's holds its data. */
    char* memory;
    size_t memory_bytes;
    lw_shape held;
    halide_buffer_t buffer;
    halide_dimension_t dimensions[lw_most_dimensions];
} lw_argument;

static lw_argument lw_arguments[lw_argument_count];
static lw_argument* const lw_arguments_end = lw_arguments + lw_argument_count;

static enum { lw_automatic, lw_estimated, lw_given } lw_size_choice;
static lw_shape lw_given_size;

static bool lw_is_input(const lw_argument* argument) {
    return argument->declared->kind == halide_argument_kind_input_buffer;
}

static bool lw_is_output(const lw_argument* argument) {
    return argument->declared->kind == halide_argument_kind_output_buffer;
}

static bool lw_is_buffer(const lw_argument* argument) {
    return lw_is_input(argument) || lw_is_output(argument);
}

/* The user context is an argument, but nothing binds it. */
static bool lw_is_scalar(const lw_argument* argument) {
    return !lw_is_buffer(argument) && argument->type.code != halide_type_handle;
}

LW_HELPER int64_t lw_whole_of(int argument) {
    return lw_load(lw_arguments[argument].type, &lw_arguments[argument].scalar).whole;
}

LW_HELPER double lw_real_of(int argument) {
    return lw_load(lw_arguments[argument].type, &lw_arguments[argument].scalar).real;
}

static lw_spelling lw_spell_at(lw_type type, const void* address) {
    return lw_spell(type, lw_load(type, address));
}

/* How Halide's `halide_device_interface_t` begins. The header leaves it opaque. */
typedef struct lw_device_calls {
    void (*device_malloc)(void);
    int (*device_free)(void* user_context, halide_buffer_t* buffer);
    int (*device_sync)(void* user_context, halide_buffer_t* buffer);
    void (*device_release)(void);
    int (*copy_to_host)(void* user_context, halide_buffer_t* buffer);
} lw_device_calls;

static lw_device_calls lw_device_of(const lw_argument* argument) {
    lw_device_calls calls;
    memcpy(&calls, argument->buffer.device_interface, sizeof calls);
    return calls;
}

static void lw_free_memory(lw_argument* argument) {
    if (argument->buffer.device_interface != NULL) {
        lw_device_of(argument).device_free(NULL, &argument->buffer);
    }
    argument->buffer.device_interface = NULL;
    free(argument->memory);
    argument->memory = NULL;
}

static void lw_set_data(lw_argument* input, const lw_array* data, lw_range noise, bool suggests_size) {
    lw_free_memory(input);
    free(input->data.elements);
    input->data = *data;
    input->noise = noise;
    input->suggests_size = suggests_size;
}

static lw_array lw_empty_array_for(const lw_argument* argument) {
    lw_array array;
    memset(&array, 0, sizeof array);
    array.type = argument->type;
    array.shape.dimensions = argument->declared->dimensions;
    return array;
}

/* Gives it what it has without a binding. */
static bool lw_unbind(lw_argument* argument) {
    const lw_text usual = lw_text_of(argument->facts->usual);
    lw_array preset = lw_empty_array_for(argument);
    lw_number number = {0, 0};
    if (argument->facts->preset != NULL) {
        if (!lw_parse_size(usual, &preset.shape) || !lw_make_array(&preset)) {
            return false;
        }
        memcpy(preset.elements, argument->facts->preset, lw_bytes_in(&preset));
    }
    if (lw_is_input(argument)) {
        lw_set_data(argument, &preset, lw_full_range(argument->type), true);
    } else if (lw_is_scalar(argument)) {
        lw_scan_number(argument->type, usual, &number);
        lw_store(argument->type, &argument->scalar, number);
    }
    argument->layout = argument->facts->layout;
    argument->is_bound = false;
    return true;
}

static bool lw_open_arguments(void) {
    const struct halide_filter_metadata_t* metadata = lw_pipeline_entries.metadata();
    if (metadata->num_arguments != lw_argument_count) {
        return lw_refuse("this program was linked with another export of '%s'", lw_pipeline_entries.name);
    }
    for (int index = 0; index < lw_argument_count; index++) {
        lw_argument* argument = &lw_arguments[index];
        argument->declared = &metadata->arguments[index];
        argument->facts = &lw_argument_facts[index];
        argument->type = lw_type_with(argument->declared->type.code, argument->declared->type.bits);
        if (!lw_unbind(argument)) {
            return false;
        }
    }
    return true;
}

static void lw_close_arguments(void) {
    for (lw_argument* argument = lw_arguments; argument < lw_arguments_end; argument++) {
        lw_free_memory(argument);
        free(argument->data.elements);
    }
}

/* Without the `$1` by which Halide tells Funcs of one name apart. */
static bool lw_is_plainly(lw_text name, const char* plain) {
    bool is_in_number = false;
    for (size_t at = 0; at < name.length; at++) {
        is_in_number = name.at[at] == '$' || (is_in_number && name.at[at] >= '0' && name.at[at] <= '9');
        if (!is_in_number && (*plain == '\0' || *plain != name.at[at])) {
            return false;
        }
        plain += is_in_number ? 0 : 1;
    }
    return *plain == '\0';
}

static lw_argument* lw_argument_with(lw_text name, const char* suffix) {
    lw_argument* aliased = NULL;
    for (lw_argument* argument = lw_arguments; argument < lw_arguments_end; argument++) {
        lw_text own = lw_text_of(argument->declared->name);
        const bool begins_so = own.length >= name.length && memcmp(own.at, name.at, name.length) == 0;
        if (begins_so && strcmp(own.at + name.length, suffix) == 0 && argument->type.code != halide_type_handle) {
            return argument;
        }
        if (aliased == NULL && suffix[0] == '\0' && argument->facts->alias != NULL &&
            lw_is_plainly(name, argument->facts->alias)) {
            aliased = argument;
        }
    }
    return aliased;
}

static void lw_refuse_name(lw_text name) {
    for (const char* const* fixed = lw_generator_params; *fixed != NULL; fixed += 2) {
        if (lw_is(name, fixed[0])) {
            lw_refuse("'%s' is a GeneratorParam, which was fixed at export as '%s': export again to change it",
                      fixed[0], fixed[1]);
            return;
        }
    }
    if (lw_argument_with(name, ".0") != NULL) {
        lw_refuse("'%.*s' is a Tuple, whose values are bound as '%.*s.0' and so on", LW_SHOWN(name), LW_SHOWN(name));
    } else if (lw_argument_with(name, "_0") != NULL) {
        lw_refuse("'%.*s' is an array, whose members are bound as '%.*s_0' and so on", LW_SHOWN(name), LW_SHOWN(name));
    } else {
        const char* separator = "; the names are";
        lw_refuse("'%.*s' is not an input, output or parameter of this pipeline", LW_SHOWN(name));
        for (const lw_argument* argument = lw_arguments; argument < lw_arguments_end; argument++) {
            if (argument->type.code != halide_type_handle) {
                lw_refuse("%s%s %s", lw_cause, separator, argument->declared->name);
                separator = ",";
            }
        }
    }
}

static lw_argument* lw_argument_named(lw_text name) {
    lw_argument* argument = lw_argument_with(name, "");
    if (argument == NULL) {
        lw_refuse_name(name);
    }
    return argument;
}

static bool lw_bind_scalar(lw_argument* scalar, lw_text text) {
    const struct halide_filter_argument_t* declared = scalar->declared;
    const lw_type type = scalar->type;
    lw_number number;
    if (!lw_parse_number(type, text, &number)) {
        return false;
    }
    if (declared->scalar_min != NULL && lw_is_below(type, number, lw_load(type, declared->scalar_min))) {
        return lw_refuse("%.*s is below its minimum, %s", LW_SHOWN(text), lw_spell_at(type, declared->scalar_min).text);
    }
    if (declared->scalar_max != NULL && lw_is_below(type, lw_load(type, declared->scalar_max), number)) {
        return lw_refuse("%.*s is above its maximum, %s", LW_SHOWN(text), lw_spell_at(type, declared->scalar_max).text);
    }
    if ((declared->scalar_min != NULL || declared->scalar_max != NULL) && isnan(number.real)) {
        return lw_refuse("NaN lies outside its range");
    }
    lw_store(type, &scalar->scalar, number);
    return true;
}

/* `640,480:0..99`. The size `fit` leaves the array without elements. */
static bool lw_make_noise(const lw_argument* input, lw_text text, lw_array* array, lw_range* range) {
    const lw_text size = lw_next_part(&text, ":");
    if (text.at != NULL && !lw_parse_range(input->type, text, range)) {
        return false;
    }
    if (lw_is(size, "fit")) {
        return true;
    }
    if (!lw_parse_size(size, &array->shape) || !lw_make_array(array)) {
        return false;
    }
    lw_fill_noise(array, input->facts->noise_seed, *range);
    return true;
}

static bool lw_check_form(const lw_argument* input, lw_text source, const lw_array* array) {
    const int dimensions = input->declared->dimensions;
    if (array->type.code != input->type.code || array->type.bits != input->type.bits) {
        return lw_refuse("its type is %s, but '%.*s' holds %s", lw_type_name(input->type).text, LW_SHOWN(source),
                         lw_type_name(array->type).text);
    }
    return array->shape.dimensions == dimensions ||
           lw_refuse("it has %d dimension%s, but '%.*s' has %d (%s)", dimensions, dimensions == 1 ? "" : "s",
                     LW_SHOWN(source), array->shape.dimensions, lw_spell_size(&array->shape).text);
}

static bool lw_bind_input(lw_argument* input, const char* value) {
    lw_text text = lw_text_of(value);
    lw_array array = lw_empty_array_for(input);
    lw_range noise = lw_full_range(input->type);
    const bool is_typed = lw_skip(&text, "values:");
    const bool is_made = is_typed                      ? lw_make_values(text, &array)
                         : lw_skip(&text, "noise:")    ? lw_make_noise(input, text, &array, &noise)
                         : lw_skip(&text, "elements:") ? lw_make_elements(text, &array)
                         : lw_skip(&text, "picture:")
                             ? lw_refuse("only Loopwright has the test picture: use noise: or a .npy file")
                             : lw_read_npy(value, &array);
    if (!is_made || !lw_check_form(input, lw_text_of(value), &array)) {
        free(array.elements);
        return false;
    }
    lw_set_data(input, &array, noise, !is_typed);
    return true;
}

static bool lw_bind_layout(lw_argument* buffer, const char* value) {
    if (buffer->facts->layout == lw_fixed) {
        return lw_refuse(
            "the layout of '%s' is fixed: only one of three or more dimensions whose strides are free has a choice",
            buffer->declared->name);
    }
    if (strcmp(value, "planar") != 0 && strcmp(value, "interleaved") != 0) {
        return lw_refuse("'%.200s' is no layout: write planar or interleaved", value);
    }
    buffer->layout = strcmp(value, "planar") == 0 ? lw_planar : lw_interleaved;
    return true;
}

/* The buffer of `NAME.layout`, or NULL. */
static lw_argument* lw_owner_of_layout(lw_text name) {
    const size_t suffix = strlen(".layout");
    if (name.length <= suffix || memcmp(name.at + name.length - suffix, ".layout", suffix) != 0) {
        return NULL;
    }
    name.length -= suffix;
    return lw_argument_with(name, "");
}

/* Binds an input, a scalar or a layout. A binding that fails changes nothing. */
static bool lw_bind(lw_text name, const char* value) {
    lw_argument* laid_out = lw_owner_of_layout(name);
    if (laid_out != NULL) {
        return lw_bind_layout(laid_out, value);
    }
    lw_argument* argument = lw_argument_named(name);
    if (argument == NULL) {
        return false;
    }
    if (lw_is_output(argument)) {
        return lw_refuse("'%.*s' is an output, which takes no value", LW_SHOWN(name));
    }
    if (!(lw_is_input(argument) ? lw_bind_input(argument, value) : lw_bind_scalar(argument, lw_text_of(value)))) {
        return lw_refuse("cannot bind '%.*s': %s", LW_SHOWN(name), lw_cause);
    }
    argument->is_bound = true;
    return true;
}

static bool lw_choose_extents(lw_text text) {
    lw_shape size;
    if (lw_is(text, "estimate")) {
        lw_size_choice = lw_estimated;
        return true;
    }
    if (text.length == 0) {
        return lw_refuse("no size is given: write one such as 640,480, or the word estimate");
    }
    if (!lw_parse_size(text, &size)) {
        return lw_refuse("%s, or the word estimate", lw_cause);
    }
    lw_size_choice = lw_given;
    lw_given_size = size;
    return true;
}
