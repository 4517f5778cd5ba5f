/* ---- Mins, extents and strides that obey the pipeline's constraints ---- */

/* How far a value is moved to meet a constraint on itself, such as that it be a multiple of 64. */
enum { lw_farthest_fixed_point = 4096, lw_most_padding = 1 << 16, lw_farthest_operand = 1 << 24 };
/* Constraints may use each other in any order, and in a cycle need never settle. */
enum { lw_most_constraint_rounds = 8 };

/* The values of a Tuple have one region, but each has strides of its own. */
static lw_argument* lw_owner_of(lw_slot slot) {
    return &lw_arguments[slot.field == lw_stride ? slot.argument : lw_argument_facts[slot.argument].leader];
}

static int64_t* lw_value_in(lw_slot slot) {
    lw_axis* axis = &lw_owner_of(slot)->shape.axes[slot.dimension];
    return slot.field == lw_min ? &axis->min : slot.field == lw_extent ? &axis->extent : &axis->stride;
}

static int64_t lw_shape_of(int argument, int dimension, lw_field field) {
    const lw_slot slot = {argument, dimension, field};
    return *lw_value_in(slot);
}

static bool lw_is_generated(const lw_argument* argument) {
    return lw_is_input(argument) && argument->data.elements == NULL;
}

/* A file has no mins, so a constraint can give it some. */
static bool lw_may_move(lw_slot slot) {
    const lw_argument* owner = lw_owner_of(slot);
    return slot.field != lw_stride &&
           (lw_is_output(owner) ? !owner->is_stated : lw_is_generated(owner) || slot.field == lw_min);
}

static void lw_move(lw_slot slot, int64_t value) {
    *lw_value_in(slot) = lw_least(lw_greatest(value, slot.field == lw_extent ? 1 : INT32_MIN), INT32_MAX);
}

static bool lw_is_met(int constraint) {
    return lw_required_by(constraint) == *lw_value_in(lw_constraints[constraint]);
}

static bool lw_uses_itself(int constraint) {
    for (const lw_use* use = lw_uses; use->constraint >= 0; use++) {
        if (use->constraint == constraint && lw_value_in(use->slot) == lw_value_in(lw_constraints[constraint])) {
            return true;
        }
    }
    return false;
}

/* An input grows to the next value that meets its constraint, and an output shrinks if it can. */
static void lw_move_to_fixed_point(int constraint) {
    const lw_slot slot = lw_constraints[constraint];
    const int64_t start = *lw_value_in(slot);
    const int64_t preferred = lw_is_input(lw_owner_of(slot)) == (slot.field == lw_extent) ? 1 : -1;
    for (int turn = 0; turn < 2 * lw_farthest_fixed_point; turn++) {
        lw_move(slot, start + (turn < lw_farthest_fixed_point ? preferred : -preferred) *
                                  (turn % lw_farthest_fixed_point + 1));
        if (lw_is_met(constraint)) {
            return;
        }
    }
    /* It may lie far away, as with `min(extent, 100)`. */
    lw_move(slot, start);
    lw_move(slot, lw_required_by(constraint));
}

static bool lw_crosses(int constraint, lw_slot operand, int64_t value, bool was_below) {
    lw_move(operand, value);
    const int64_t required = lw_required_by(constraint);
    const int64_t held = *lw_value_in(lw_constraints[constraint]);
    return was_below ? required >= held : required <= held;
}

/* Moves the operand to the nearest value at which the constraint asks for what its slot has, or passes that. */
static bool lw_move_operand(int constraint, lw_slot operand) {
    const int64_t start = *lw_value_in(operand);
    const bool was_below = lw_required_by(constraint) < *lw_value_in(lw_constraints[constraint]);
    for (int64_t step = 1; step <= lw_farthest_operand; step = step > 0 ? -step : -2 * step) {
        int64_t beyond = start + step;
        if (!lw_crosses(constraint, operand, beyond, was_below)) {
            continue;
        }
        for (int64_t short_of = start; llabs(beyond - short_of) > 1;) {
            const int64_t middle = (beyond + short_of) / 2;
            *(lw_crosses(constraint, operand, middle, was_below) ? &beyond : &short_of) = middle;
        }
        lw_move(operand, beyond);
        return true;
    }
    lw_move(operand, start);
    return false;
}

static void lw_move_an_operand(int constraint, bool only_generated) {
    for (const lw_use* use = lw_uses; use->constraint >= 0; use++) {
        const bool is_candidate = use->constraint == constraint && lw_may_move(use->slot) &&
                                  lw_value_in(use->slot) != lw_value_in(lw_constraints[constraint]);
        if (is_candidate && (!only_generated || lw_is_generated(lw_owner_of(use->slot))) &&
            lw_move_operand(constraint, use->slot)) {
            return;
        }
    }
}

static void lw_meet(int constraint) {
    const lw_slot slot = lw_constraints[constraint];
    const lw_slot extent = {slot.argument, slot.dimension, lw_extent};
    const bool is_input = lw_is_input(lw_owner_of(slot));
    const int64_t end = lw_shape_of(slot.argument, slot.dimension, lw_min) + *lw_value_in(extent);
    if (!lw_may_move(slot)) {
        lw_move_an_operand(constraint, false);
        return;
    }
    if (lw_uses_itself(constraint)) {
        lw_move_to_fixed_point(constraint);
    } else {
        /* An input must still cover what is read, so the one whose size it shares has to grow. */
        if (!is_input || (slot.field == lw_extent && lw_required_by(constraint) < *lw_value_in(slot))) {
            lw_move_an_operand(constraint, true);
        }
        lw_move(slot, lw_required_by(constraint));
    }
    /* Where a min moves a little, or an input's moves at all, the far end stays. */
    if (slot.field == lw_min && lw_may_move(extent) && (is_input || lw_uses_itself(constraint)) &&
        end > *lw_value_in(slot)) {
        lw_move(extent, end - *lw_value_in(slot));
    }
}

static void lw_obey_constraints(void) {
    bool are_met = false;
    for (int round = 0; !are_met && round < lw_most_constraint_rounds; round++) {
        are_met = true;
        for (int constraint = 0; lw_constraints[constraint].argument >= 0; constraint++) {
            if (lw_constraints[constraint].field != lw_stride && !lw_is_met(constraint)) {
                lw_meet(constraint);
                are_met = false;
            }
        }
    }
    for (lw_argument* argument = lw_arguments; argument < lw_arguments_end; argument++) {
        argument->shape = lw_arguments[argument->facts->leader].shape;
    }
}

/* The strides that have no value yet. */
static bool lw_is_open[lw_argument_count][lw_most_dimensions];

/* Whether the strides that have values may be too small to give each element a place of its own. */
static bool lw_overlaps(int buffer) {
    const lw_shape* shape = &lw_arguments[buffer].shape;
    for (int d = 0; d < shape->dimensions; d++) {
        const int64_t stride = llabs(shape->axes[d].stride);
        int64_t reach = 0;
        for (int inner = 0; inner < shape->dimensions; inner++) {
            const int64_t other = llabs(shape->axes[inner].stride);
            if (inner != d && !lw_is_open[buffer][inner] && other <= stride) {
                reach = lw_least(reach + other * (shape->axes[inner].extent - 1), INT64_C(1) << 40);
            }
        }
        if (!lw_is_open[buffer][d] && shape->axes[d].extent > 1 && stride <= reach) {
            return true;
        }
    }
    return false;
}

/* The least stride at which it lies in a gap between the dimensions that are placed, or else outside them. */
static int64_t lw_least_free_stride(lw_slot slot) {
    lw_shape* shape = &lw_arguments[slot.argument].shape;
    lw_axis* axis = &shape->axes[slot.dimension];
    int64_t least = 0;
    int64_t outside = 1;
    for (int d = 0; d < shape->dimensions; d++) {
        if (lw_is_open[slot.argument][d]) {
            continue;
        }
        const int64_t span = d == slot.dimension ? 1 : llabs(shape->axes[d].stride) * shape->axes[d].extent;
        axis->stride = lw_least(lw_greatest(span, 1), INT32_MAX);
        outside = lw_greatest(outside, axis->stride);
        /* One element would fit anywhere, but is expected where dense storage has it. */
        if (axis->extent > 1 && (least == 0 || axis->stride < least) && !lw_overlaps(slot.argument)) {
            least = axis->stride;
        }
    }
    return least != 0 ? least : outside;
}

static int lw_constraint_on(lw_slot slot) {
    for (int constraint = 0; lw_constraints[constraint].argument >= 0; constraint++) {
        if (lw_value_in(lw_constraints[constraint]) == lw_value_in(slot)) {
            return constraint;
        }
    }
    return -1;
}

/* What a stride's value waits for, in the order in which strides are taken. */
typedef enum lw_wait { lw_for_nothing, lw_for_first_choice, lw_for_choice, lw_for_other_stride, lw_for_ever } lw_wait;

static lw_wait lw_wait_of(lw_slot slot) {
    const int constraint = lw_constraint_on(slot);
    if (constraint < 0) {
        return slot.dimension == 2 && lw_arguments[slot.argument].layout == lw_interleaved ? lw_for_first_choice
                                                                                           : lw_for_choice;
    }
    for (const lw_use* use = lw_uses; use->constraint >= 0; use++) {
        if (use->constraint == constraint && use->slot.field == lw_stride &&
            lw_is_open[use->slot.argument][use->slot.dimension] && lw_value_in(use->slot) != lw_value_in(slot)) {
            return lw_for_other_stride;
        }
    }
    return lw_uses_itself(constraint) ? lw_for_choice : lw_for_nothing;
}

static lw_wait lw_next_stride(lw_slot* next) {
    lw_wait least = lw_for_ever;
    for (lw_slot slot = {0, 0, lw_stride}; slot.argument < lw_argument_count; slot.argument++) {
        for (slot.dimension = 0; slot.dimension < lw_arguments[slot.argument].shape.dimensions; slot.dimension++) {
            if (lw_is_open[slot.argument][slot.dimension] && lw_wait_of(slot) < least) {
                least = lw_wait_of(slot);
                *next = slot;
            }
        }
    }
    return least;
}

static void lw_choose_stride(lw_slot slot, lw_wait wait) {
    const int constraint = lw_constraint_on(slot);
    lw_is_open[slot.argument][slot.dimension] = false;
    const int64_t least = lw_least_free_stride(slot);
    for (int padding = 0; constraint >= 0 && wait == lw_for_choice && padding <= lw_most_padding; padding++) {
        lw_move(slot, least + padding);
        if (lw_is_met(constraint)) {
            return;
        }
    }
    lw_move(slot, wait == lw_for_nothing ? lw_required_by(constraint) : least);
}

/* First all that the constraints fix, then one that is free, and so on in turns. */
static void lw_choose_strides(void) {
    lw_slot slot = {0, 0, lw_stride};
    memset(lw_is_open, true, sizeof lw_is_open);
    for (lw_wait wait = lw_next_stride(&slot); wait != lw_for_ever; wait = lw_next_stride(&slot)) {
        lw_choose_stride(slot, wait);
    }
}
