/* ---- Choosing the sizes. One that was stated is kept, and any other gives way to the nearest that can run. ---- */

/* Moving one end can make room at another, for instance where a loop is rounded up from its start. */
enum { lw_search_rounds = 2, lw_near_extents = 1024, lw_near_mins = 64, lw_largest_factor = 1 << 16 };

static bool lw_sizes_can_run;

static bool lw_leads(const lw_argument* argument) {
    return lw_is_output(argument) && argument == &lw_arguments[argument->facts->leader];
}

static bool lw_is_movable(const lw_argument* argument, int dimension) {
    return lw_leads(argument) && !argument->is_stated && dimension < argument->wanted.dimensions;
}

/* Of several inputs, the one that has the output's estimate counts, else one that is read further as it grows. */
static bool lw_follow_data(lw_argument* output, int dimension) {
    lw_axis* axis = &output->wanted.axes[dimension];
    int best_rank = -1;
    for (const lw_link* link = lw_links; link->argument >= 0; link++) {
        const lw_argument* input = &lw_arguments[link->from_argument];
        if (&lw_arguments[link->argument] != output || link->dimension != dimension || input->data.elements == NULL ||
            !input->suggests_size) {
            continue;
        }
        const lw_axis data = input->data.shape.axes[link->from_dimension];
        const int64_t extent =
            lw_least(lw_greatest(lw_truncated(round((double)data.extent * link->rate)), 1), INT32_MAX);
        if (link->rank > best_rank || (link->rank == best_rank && best_rank > 0 && extent > axis->extent)) {
            best_rank = link->rank;
            axis->min = link->copies_min ? data.min : 0;
            axis->extent = extent;
        }
    }
    return best_rank >= 0;
}

/* Gives whether the size comes from data. */
static bool lw_propose(lw_argument* output) {
    bool follows_data = false;
    output->is_stated = true;
    if (lw_size_choice == lw_given && lw_given_size.dimensions == output->declared->dimensions) {
        output->wanted = lw_given_size;
    } else if (lw_size_choice != lw_estimated || !lw_estimates_of(output, &output->wanted)) {
        lw_parse_size(lw_text_of(output->facts->usual), &output->wanted);
        output->is_stated = output->facts->is_stated;
    }
    for (int d = 0; !output->is_stated && d < output->wanted.dimensions; d++) {
        follows_data |= lw_follow_data(output, d);
    }
    return follows_data;
}

/* One end of one dimension of all movable outputs. They move together, since any one alone may need the whole input. */
typedef struct lw_edge {
    int dimension;
    bool is_low;
    int64_t extent;
    lw_axis uncut[lw_argument_count];
} lw_edge;

/* Gives the shortfall. */
static int64_t lw_cut(const lw_edge* edge, int64_t cut) {
    for (int index = 0; index < lw_argument_count; index++) {
        if (lw_is_movable(&lw_arguments[index], edge->dimension)) {
            lw_axis* axis = &lw_arguments[index].wanted.axes[edge->dimension];
            const lw_axis uncut = edge->uncut[index];
            axis->extent = lw_least(uncut.extent, edge->extent - cut);
            axis->min = edge->is_low ? uncut.min + uncut.extent - axis->extent : uncut.min;
        }
    }
    return lw_try_sizes();
}

/* The steps double from the one end, and halve towards the other. */
static int64_t lw_next_cut(int64_t cut, int64_t extent) {
    return cut < extent / 4 ? lw_greatest(2 * cut, 1) : extent - (extent - cut) / 2;
}

/* Makes the least cut that does as much good as any. An output narrower than a tile reads more again, so the shortfall
   is not monotonic: bracket its lowest value first, and bisect only there. */
static void lw_cut_edge(int dimension, bool is_low) {
    lw_edge edge;
    edge.dimension = dimension;
    edge.is_low = is_low;
    edge.extent = 0;
    for (int index = 0; index < lw_argument_count; index++) {
        edge.uncut[index] = lw_arguments[index].wanted.axes[dimension];
        edge.extent =
            lw_greatest(edge.extent, lw_is_movable(&lw_arguments[index], dimension) ? edge.uncut[index].extent : 0);
    }
    int64_t least = edge.extent > 0 ? lw_cut(&edge, 0) : 0;
    int64_t enough = 0;
    int64_t too_little = 0;
    for (int64_t previous = 0, cut = 1; least > 0 && cut < edge.extent;
         previous = cut, cut = lw_next_cut(cut, edge.extent)) {
        const int64_t shortfall = lw_cut(&edge, cut);
        if (shortfall < least) {
            least = shortfall;
            enough = cut;
            too_little = previous;
        }
    }
    while (enough - too_little > 1) {
        const int64_t middle = (enough + too_little) / 2;
        *(lw_cut(&edge, middle) <= least ? &enough : &too_little) = middle;
    }
    lw_cut(&edge, enough);
}

/* Gives an axis back as much of its far end as it lost only because another output needed the cut. */
static void lw_regrow(lw_axis* axis, lw_axis whole) {
    const int64_t shortfall = lw_try_sizes();
    lw_axis best = *axis;
    *axis = whole;
    if (lw_try_sizes() <= shortfall) {
        return;
    }
    for (int64_t too_much = whole.min + whole.extent - best.min + 1; too_much - best.extent > 1;) {
        axis->min = best.min;
        axis->extent = (best.extent + too_much) / 2;
        *(lw_try_sizes() <= shortfall ? &best.extent : &too_much) = axis->extent;
    }
    *axis = best;
}

static void lw_shrink_to_inputs(const lw_shape* whole) {
    int outputs = 0;
    for (int round = 0; round < lw_search_rounds; round++) {
        for (int d = 0; d < lw_most_dimensions && lw_try_sizes() > 0; d++) {
            lw_cut_edge(d, false);
            lw_cut_edge(d, true);
        }
    }
    for (const lw_argument* output = lw_arguments; output < lw_arguments_end; output++) {
        outputs += lw_leads(output);
    }
    for (int index = 0; outputs > 1 && index < lw_argument_count; index++) {
        for (int d = 0; lw_is_movable(&lw_arguments[index], d); d++) {
            lw_regrow(&lw_arguments[index].wanted.axes[d], whole[index].axes[d]);
        }
    }
}

/* The best that was tried for one axis. */
typedef struct lw_search {
    lw_axis* axis;
    lw_axis best;
    int faults;
} lw_search;

static void lw_consider(lw_search* search, int64_t min, int64_t extent) {
    if (search->faults == 0 || extent < 1 || min < INT32_MIN || min + extent > INT32_MAX) {
        return;
    }
    search->axis->min = min;
    search->axis->extent = extent;
    const int faults = lw_count_faults();
    if (faults < search->faults) {
        search->faults = faults;
        search->best = *search->axis;
    }
    *search->axis = search->best;
}

static void lw_search_extents(lw_search* search, bool prefers_smaller) {
    const lw_axis start = search->best;
    for (int64_t distance = 1; distance <= lw_near_extents; distance++) {
        lw_consider(search, start.min, start.extent - distance);
        lw_consider(search, start.min, prefers_smaller ? 0 : start.extent + distance);
    }
    for (int64_t distance = 1; prefers_smaller && distance <= lw_near_extents; distance++) {
        lw_consider(search, start.min, start.extent + distance);
    }
    for (int64_t factor = 2; factor <= lw_largest_factor; factor *= 2) {
        lw_consider(search, start.min, start.extent / factor * factor);
        lw_consider(search, start.min, (start.extent / factor + 1) * factor);
        lw_consider(search, start.min, start.extent / factor);
    }
}

static void lw_search_mins(lw_search* search) {
    const lw_axis start = search->best;
    for (int64_t distance = 1; distance <= lw_near_mins; distance++) {
        lw_consider(search, start.min + distance, start.extent - distance);
        lw_consider(search, start.min + distance, start.extent);
        lw_consider(search, start.min - distance, start.extent);
    }
}

/* Gives whether no fault is left. */
static bool lw_move_to_runnable(bool prefers_smaller) {
    lw_search search = {NULL, {0, 0, 0}, lw_count_faults()};
    int faults_before = search.faults + 1;
    for (int round = 0; round < lw_search_rounds && search.faults < faults_before; round++) {
        faults_before = search.faults;
        for (int by_mins = 0; by_mins < 2; by_mins++) {
            for (lw_argument* output = lw_arguments; output < lw_arguments_end; output++) {
                for (int d = 0; search.faults > 0 && lw_is_movable(output, d); d++) {
                    search.axis = &output->wanted.axes[d];
                    search.best = *search.axis;
                    by_mins ? lw_search_mins(&search) : lw_search_extents(&search, prefers_smaller);
                }
            }
        }
    }
    return search.faults == 0;
}

static bool lw_check_given_size(void) {
    const lw_argument* first = NULL;
    for (const lw_argument* output = lw_arguments; output < lw_arguments_end; output++) {
        if (lw_is_output(output) &&
            (lw_size_choice != lw_given || output->declared->dimensions == lw_given_size.dimensions)) {
            return true;
        }
        first = first == NULL && lw_is_output(output) ? output : first;
    }
    return first == NULL ||
           lw_refuse("the size %s does not suit '%s', which is %d-dimensional", lw_spell_size(&lw_given_size).text,
                     first->declared->name, first->declared->dimensions);
}

static void lw_report_size(const lw_argument* buffer, const lw_shape* proposed, bool follows_data) {
    const char* name = buffer->declared->name;
    const lw_size_text size = lw_spell_size(&buffer->shape);
    lw_shape estimated;
    const bool has_estimates = lw_estimates_of(buffer, &estimated);
    const bool is_at_estimates = has_estimates && lw_same_region(&buffer->shape, &estimated);
    if (lw_is_generated(buffer) && has_estimates && !is_at_estimates) {
        lw_remark("notice", "'%s' is generated at %s, to suit its constraints and what is read", name, size.text);
    } else if (lw_is_input(buffer) && !lw_is_generated(buffer) &&
               !lw_same_region(&buffer->shape, &buffer->data.shape)) {
        lw_remark("notice", "the data of '%s' is placed at %s, as its constraints ask", name, size.text);
    } else if (!lw_leads(buffer) || buffer->is_stated) {
        return;
    } else if (follows_data ? !lw_same_region(&buffer->shape, proposed) : has_estimates && !is_at_estimates) {
        lw_remark("notice", "'%s' is computed at %s, the nearest size to %s (%s) that can run", name, size.text,
                  follows_data ? "the input's" : "its estimates",
                  lw_spell_size(follows_data ? proposed : &estimated).text);
    } else if (!follows_data && !has_estimates) {
        lw_remark("notice", "'%s' has no estimates, so it is computed at %s", name, size.text);
    }
}

/* Leaves each buffer's shape. If none can run they are the proposed ones, of which the pipeline itself says why. */
static bool lw_choose_sizes(void) {
    static lw_shape proposed[lw_argument_count];
    bool follows_data[lw_argument_count];
    bool has_data = false;
    if (!lw_check_given_size()) {
        return false;
    }
    for (int index = 0; index < lw_argument_count; index++) {
        follows_data[index] = lw_leads(&lw_arguments[index]) && lw_propose(&lw_arguments[index]);
        has_data |= follows_data[index];
        proposed[index] = lw_arguments[index].wanted;
    }
    lw_shrink_to_inputs(proposed);
    lw_sizes_can_run = lw_move_to_runnable(has_data);
    for (int index = 0; !lw_sizes_can_run && index < lw_argument_count; index++) {
        lw_arguments[index].wanted = proposed[index];
    }
    lw_try_sizes();
    for (int index = 0; index < lw_argument_count; index++) {
        const lw_argument* buffer = &lw_arguments[index];
        if (!lw_check_size(buffer->type, &buffer->shape)) {
            return lw_refuse("'%s' is too large: %s", buffer->declared->name, lw_cause);
        }
        if (lw_overlaps(index)) {
            return lw_refuse("'%s' is %s, so with the strides that its constraints ask for its elements would overlap",
                             buffer->declared->name, lw_spell_size(&buffer->shape).text);
        }
        if (lw_sizes_can_run) {
            lw_report_size(buffer, &proposed[index], follows_data[index]);
        }
    }
    return true;
}
