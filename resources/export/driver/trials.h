/* ---- Trying a size, by bounds queries ---- */

/* What an input must cover may depend on its own size, and need never settle. */
enum { lw_most_fitting_rounds = 4 };

static void lw_describe(lw_argument* argument, halide_buffer_t* buffer) {
    buffer->type = argument->declared->type;
    buffer->dimensions = argument->shape.dimensions;
    buffer->dim = argument->dimensions;
    for (int d = 0; d < argument->shape.dimensions; d++) {
        argument->dimensions[d].min = (int32_t)argument->shape.axes[d].min;
        argument->dimensions[d].extent = (int32_t)argument->shape.axes[d].extent;
        argument->dimensions[d].stride = (int32_t)argument->shape.axes[d].stride;
    }
}

LW_HELPER void lw_touch(int argument, int dimension, int64_t min, int64_t max) {
    lw_axis* axis = &lw_arguments[argument].needed.axes[dimension];
    axis->min = lw_least(lw_greatest(min, INT32_MIN), INT32_MAX);
    axis->extent = lw_least(lw_greatest(max, INT32_MIN), INT32_MAX) - axis->min + 1;
}

static bool lw_query_bounds(void) {
    static halide_buffer_t without_memory[lw_argument_count];
    void* arguments[lw_argument_count];
    for (int index = 0; index < lw_argument_count; index++) {
        lw_argument* argument = &lw_arguments[index];
        lw_describe(argument, &without_memory[index]);
        arguments[index] = lw_is_buffer(argument) ? (void*)&without_memory[index] : (void*)&argument->scalar;
    }
    if (!lw_succeeded(lw_pipeline_entries.call(arguments))) {
        return false;
    }
    for (int index = 0; index < lw_argument_count; index++) {
        const halide_dimension_t* answer = lw_arguments[index].dimensions;
        for (int d = 0; d < lw_arguments[index].shape.dimensions; d++) {
            lw_touch(index, d, answer[d].min, (int64_t)answer[d].min + answer[d].extent - 1);
        }
    }
    return true;
}

/* Finds what the pipeline needs of each buffer, given the present shapes. If nothing can tell, that is what it has. */
static bool lw_find_needs(void) {
    lw_choose_strides();
    for (lw_argument* argument = lw_arguments; argument < lw_arguments_end; argument++) {
        argument->needed = argument->shape;
    }
    return lw_find_touched() || !lw_pipeline_entries.answers_queries || lw_query_bounds();
}

static lw_axis lw_hull(lw_axis a, lw_axis b) {
    const int64_t min = lw_least(a.min, b.min);
    const lw_axis hull = {min, lw_least(lw_greatest(a.min + a.extent, b.min + b.extent) - min, INT32_MAX), 0};
    return b.extent > 0 ? hull : a;
}

static bool lw_estimate_of(const lw_argument* buffer, int dimension, lw_axis* axis) {
    int64_t const* const* estimates = buffer->declared->buffer_estimates;
    if (estimates == NULL || estimates[2 * dimension + 1] == NULL || *estimates[2 * dimension + 1] < 1) {
        return false;
    }
    axis->min = estimates[2 * dimension] != NULL ? *estimates[2 * dimension] : 0;
    axis->extent = *estimates[2 * dimension + 1];
    return true;
}

/* Whether each dimension has an estimate. */
static bool lw_estimates_of(const lw_argument* buffer, lw_shape* shape) {
    bool has_all = true;
    memset(shape, 0, sizeof *shape);
    shape->dimensions = buffer->declared->dimensions;
    for (int d = 0; d < shape->dimensions; d++) {
        has_all &= lw_estimate_of(buffer, d, &shape->axes[d]);
    }
    return has_all;
}

/* Estimates can be larger than any buffer. */
static bool lw_usable_estimate_of(const lw_argument* input, int dimension, lw_axis* axis) {
    lw_shape estimated;
    lw_estimates_of(input, &estimated);
    return lw_check_size(input->type, &estimated) && lw_estimate_of(input, dimension, axis);
}

/* The size at which an input without data starts, before it is made to cover what is read. */
static void lw_guess_input(lw_argument* input) {
    lw_parse_size(lw_text_of(input->facts->usual), &input->shape);
    for (int d = 0; d < input->shape.dimensions; d++) {
        lw_axis* axis = &input->shape.axes[d];
        int64_t linked = 0;
        for (const lw_link* link = lw_links; link->argument >= 0; link++) {
            if (&lw_arguments[link->argument] == input && link->dimension == d) {
                const int64_t extent = lw_arguments[link->from_argument].wanted.axes[link->from_dimension].extent;
                linked = lw_greatest(linked, lw_truncated(ceil((double)extent * link->rate)));
            }
        }
        if (!lw_usable_estimate_of(input, d, axis) && linked > 0) {
            axis->min = 0;
            axis->extent = lw_least(linked, INT32_MAX);
        }
    }
}

static void lw_cover_what_is_read(lw_argument* input, bool may_shrink) {
    const lw_axis origin = {0, 1, 0};
    for (int d = 0; d < input->shape.dimensions; d++) {
        lw_axis estimate = origin;
        const bool is_guessed = !lw_usable_estimate_of(input, d, &estimate);
        input->shape.axes[d] = lw_hull(is_guessed && may_shrink ? origin : input->shape.axes[d], input->needed.axes[d]);
    }
}

/* How far the inputs fall short of what is needed of them. */
static int64_t lw_shortfall(void) {
    int64_t total = 0;
    for (const lw_argument* buffer = lw_arguments; buffer < lw_arguments_end; buffer++) {
        for (int d = 0; lw_is_input(buffer) && d < buffer->shape.dimensions; d++) {
            total += lw_hull(buffer->shape.axes[d], buffer->needed.axes[d]).extent - buffer->shape.axes[d].extent;
        }
    }
    return total;
}

/* Gives each buffer the shape that goes with the outputs' wanted sizes. Gives the shortfall of the inputs. */
static int64_t lw_try_sizes(void) {
    for (lw_argument* buffer = lw_arguments; buffer < lw_arguments_end; buffer++) {
        if (lw_is_generated(buffer)) {
            lw_guess_input(buffer);
        } else if (lw_is_buffer(buffer)) {
            buffer->shape = lw_is_input(buffer) ? buffer->data.shape : lw_arguments[buffer->facts->leader].wanted;
        }
    }
    lw_choose_strides();
    lw_obey_constraints();
    for (int round = 0; lw_find_needs(); round++) {
        if (round == lw_most_fitting_rounds || (round > 0 && lw_shortfall() == 0)) {
            return lw_shortfall();
        }
        for (lw_argument* input = lw_arguments; input < lw_arguments_end; input++) {
            if (lw_is_generated(input)) {
                lw_cover_what_is_read(input, round == 0);
            }
        }
        lw_obey_constraints();
    }
    return INT64_MAX;
}

/* How many things keep the wanted sizes from running. */
static int lw_count_faults(void) {
    int faults = lw_try_sizes() == INT64_MAX ? INT16_MAX : 0;
    for (int index = 0; index < lw_argument_count; index++) {
        const lw_argument* buffer = &lw_arguments[index];
        for (int d = 0; d < buffer->shape.dimensions; d++) {
            const lw_axis held = buffer->shape.axes[d];
            const lw_axis hull = lw_hull(held, buffer->needed.axes[d]);
            faults += (hull.min < held.min) + (hull.min + hull.extent > held.min + held.extent);
        }
        faults += lw_overlaps(index);
    }
    for (int constraint = 0; lw_constraints[constraint].argument >= 0; constraint++) {
        faults += !lw_is_met(constraint);
    }
    return faults + lw_unmet_requirements();
}
