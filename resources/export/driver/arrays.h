/* ---- Shapes, and dense arrays ---- */

typedef struct lw_axis {
    int64_t min, extent, stride;
} lw_axis;

typedef struct lw_shape {
    int dimensions;
    lw_axis axes[lw_most_dimensions];
} lw_shape;

/* Dimension 0 lies innermost. It owns its elements. */
typedef struct lw_array {
    lw_type type;
    lw_shape shape;
    char* elements;
} lw_array;

typedef struct lw_size_text {
    char text[lw_most_dimensions * 44];
} lw_size_text;

/* As `--extents` takes it. */
static lw_size_text lw_spell_size(const lw_shape* shape) {
    lw_size_text spelt = {""};
    size_t length = 0;
    for (int d = 0; d < shape->dimensions; d++) {
        if (shape->axes[d].min != 0) {
            length +=
                (size_t)snprintf(spelt.text + length, sizeof spelt.text - length, "%" PRId64 ":", shape->axes[d].min);
        }
        length += (size_t)snprintf(spelt.text + length, sizeof spelt.text - length, "%" PRId64 "%s",
                                   shape->axes[d].extent, d + 1 < shape->dimensions ? "," : "");
    }
    return spelt;
}

/* An empty text is the size of a buffer without dimensions. */
static bool lw_parse_size(lw_text text, lw_shape* shape) {
    memset(shape, 0, sizeof *shape);
    for (lw_text rest = text; text.length > 0 && rest.at != NULL; shape->dimensions++) {
        lw_text entry = lw_next_part(&rest, ",");
        lw_axis axis = {0, 0, 0};
        const bool has_good_min =
            lw_count_parts(entry, ":") == 1 || lw_scan_coordinate(lw_next_part(&entry, ":"), &axis.min);
        if (!has_good_min || !lw_scan_coordinate(lw_trimmed(entry), &axis.extent) || axis.extent < 1 ||
            axis.min + axis.extent > INT32_MAX || shape->dimensions == lw_most_dimensions) {
            return lw_refuse("'%.*s' is not a size: write extents of 1 or more, as in 640,480 or 640,-4:480",
                             LW_SHOWN(text));
        }
        shape->axes[shape->dimensions] = axis;
    }
    return true;
}

static bool lw_same_region(const lw_shape* a, const lw_shape* b) {
    bool is_same = a->dimensions == b->dimensions;
    for (int d = 0; is_same && d < a->dimensions; d++) {
        is_same = a->axes[d].min == b->axes[d].min && a->axes[d].extent == b->axes[d].extent;
    }
    return is_same;
}

/* It stops at 2^31, which no buffer can have. */
static int64_t lw_count_of(const lw_shape* shape) {
    int64_t count = 1;
    for (int d = 0; d < shape->dimensions; d++) {
        count = lw_least(count * lw_least(shape->axes[d].extent, INT64_C(1) << 31), INT64_C(1) << 31);
    }
    return count;
}

static size_t lw_bytes_in(const lw_array* array) {
    return (size_t)lw_count_of(&array->shape) * lw_bytes_of(array->type);
}

static bool lw_check_size(lw_type type, const lw_shape* shape) {
    return lw_count_of(shape) * (int64_t)lw_bytes_of(type) <= INT32_MAX ||
           lw_refuse("%s of %s is more than the 2 GiB that a buffer can hold", lw_spell_size(shape).text,
                     lw_type_name(type).text);
}

/* Gives it elements for its type and shape. */
static bool lw_make_array(lw_array* array) {
    array->elements = NULL;
    if (!lw_check_size(array->type, &array->shape)) {
        return false;
    }
    array->elements = (char*)calloc(lw_bytes_in(array) + 1, 1);
    return array->elements != NULL || lw_refuse("there is no memory for %s of %s", lw_spell_size(&array->shape).text,
                                                lw_type_name(array->type).text);
}

/* Copies between the array and memory that has the strides of `layout`. */
static void lw_exchange(const lw_array* array, char* strided, const lw_shape* layout, bool into_array) {
    const int64_t bytes = (int64_t)lw_bytes_of(array->type);
    const int first = layout->dimensions > 0 && layout->axes[0].stride == 1 ? 1 : 0;
    const size_t piece = (size_t)(first == 1 ? layout->axes[0].extent * bytes : bytes);
    const char* const end = array->elements + lw_bytes_in(array);
    int64_t place[lw_most_dimensions] = {0};
    int64_t offset = 0;
    for (char* dense = array->elements; dense < end; dense += piece) {
        memcpy(into_array ? dense : strided + offset * bytes, into_array ? strided + offset * bytes : dense, piece);
        for (int d = first; d < layout->dimensions; d++) {
            offset += layout->axes[d].stride;
            if (++place[d] < layout->axes[d].extent) {
                break;
            }
            offset -= layout->axes[d].stride * place[d];
            place[d] = 0;
        }
    }
}
