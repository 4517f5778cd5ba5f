/* ---- Inputs without a file ---- */

/* The 64-bit Mersenne Twister, so that the noise is the same as Loopwright's. */
enum { lw_twister_words = 312, lw_twister_shift = 156 };

typedef struct lw_twister {
    uint64_t words[lw_twister_words];
    int next;
} lw_twister;

typedef struct lw_range {
    lw_number low, high;
} lw_range;

static void lw_seed(lw_twister* twister, uint64_t seed) {
    for (int i = 0; i < lw_twister_words; i++) {
        twister->words[i] = seed;
        seed = UINT64_C(6364136223846793005) * (seed ^ seed >> 62) + (uint64_t)i + 1;
    }
    twister->next = 0;
}

static uint64_t lw_draw(lw_twister* twister) {
    const int i = twister->next;
    const uint64_t low_bits = 0x7FFFFFFF;
    twister->next = (i + 1) % lw_twister_words;
    const uint64_t joined = (twister->words[i] & ~low_bits) | (twister->words[twister->next] & low_bits);
    uint64_t word = twister->words[(i + lw_twister_shift) % lw_twister_words] ^ joined >> 1 ^
                    (joined & 1) * UINT64_C(0xB5026F5AA96619E9);
    twister->words[i] = word;
    word ^= word >> 29 & UINT64_C(0x5555555555555555);
    word ^= word << 17 & UINT64_C(0x71D67FFFEDA60000);
    word ^= word << 37 & UINT64_C(0xFFF7EEE000000000);
    return word ^ word >> 43;
}

/* The upper half of a * b. */
static uint64_t lw_high_product(uint64_t a, uint64_t b) {
    const uint64_t half = 0xFFFFFFFF;
    const uint64_t first = (a >> 32) * (b & half) + ((a & half) * (b & half) >> 32);
    const uint64_t second = (a & half) * (b >> 32) + (first & half);
    return (a >> 32) * (b >> 32) + (first >> 32) + (second >> 32);
}

static double lw_between(double low, double high, double fraction) {
    return low <= 0 && high >= 0 ? fraction * high + (1 - fraction) * low : fmin(low + fraction * (high - low), high);
}

static lw_range lw_full_range(lw_type type) {
    lw_range range = {lw_lowest(type), lw_highest(type)};
    range.high.real = 1;
    return range;
}

static void lw_fill_noise(const lw_array* array, uint64_t seed, lw_range range) {
    const uint64_t choices = (uint64_t)range.high.whole - (uint64_t)range.low.whole + 1;
    const char* const end = array->elements + lw_bytes_in(array);
    lw_twister twister;
    lw_seed(&twister, seed);
    for (char* element = array->elements; element < end; element += lw_bytes_of(array->type)) {
        const uint64_t word = lw_draw(&twister);
        lw_number number = {0, 0};
        if (lw_is_float(array->type)) {
            /* With 24 bits it stays below 1 as a float32 too. */
            number.real = lw_between(range.low.real, range.high.real, (double)(word >> 40) * 0x1p-24);
        } else {
            number.whole =
                (int64_t)((uint64_t)range.low.whole + (choices == 0 ? word : lw_high_product(word, choices)));
        }
        lw_store(array->type, element, number);
    }
}

static bool lw_parse_range(lw_type type, lw_text text, lw_range* range) {
    lw_text rest = text;
    if (lw_count_parts(text, "..") != 2) {
        return lw_refuse("'%.*s' is not a range: write LOW..HIGH, as in noise:640,480:0..255", LW_SHOWN(text));
    }
    if (!lw_parse_number(type, lw_next_part(&rest, ".."), &range->low) ||
        !lw_parse_number(type, lw_trimmed(rest), &range->high)) {
        return false;
    }
    if (!isfinite(range->low.real) || !isfinite(range->high.real)) {
        return lw_refuse("the range '%.*s' must have finite ends", LW_SHOWN(text));
    }
    return !lw_is_below(type, range->high, range->low) ||
           lw_refuse("the range '%.*s' is empty: write the lower end first", LW_SHOWN(text));
}

/* Reads numbers with commas between them, and moves `element` on. */
static bool lw_parse_row(lw_type type, lw_text row, char** element) {
    for (; row.at != NULL; *element += lw_bytes_of(type)) {
        lw_number number;
        if (!lw_parse_number(type, lw_next_part(&row, ","), &number)) {
            return false;
        }
        lw_store(type, *element, number);
    }
    return true;
}

/* `1,0,-1/2,0,-2`. The array has its type and its number of dimensions. */
static bool lw_make_values(lw_text text, lw_array* array) {
    lw_shape* shape = &array->shape;
    lw_text rows = text;
    for (int d = 0; d < lw_most_dimensions; d++) {
        shape->axes[d].extent = 1;
    }
    shape->axes[0].extent = lw_count_parts(lw_next_part(&rows, "/"), ",");
    shape->axes[1].extent = lw_count_parts(text, "/");
    shape->dimensions = (int)lw_greatest(shape->dimensions, shape->axes[1].extent > 1 ? 2 : shape->axes[0].extent > 1);
    if (!lw_make_array(array)) {
        return false;
    }
    char* element = array->elements;
    for (int number = 1; text.at != NULL; number++) {
        const lw_text row = lw_next_part(&text, "/");
        if (lw_count_parts(row, ",") != shape->axes[0].extent) {
            return lw_refuse("the rows differ in length: row 1 has %" PRId64 " values and row %d has %" PRId64,
                             shape->axes[0].extent, number, lw_count_parts(row, ","));
        }
        if (!lw_parse_row(array->type, row, &element)) {
            return false;
        }
    }
    return true;
}

/* `2,-1:3=1,2,3,4,5,6`: a size, and then each element. The array has its type. */
static bool lw_make_elements(lw_text text, lw_array* array) {
    const lw_text size = lw_next_part(&text, "=");
    if (text.at == NULL) {
        return lw_refuse("write a size and the elements, as in elements:3,2=1,2,3,4,5,6");
    }
    if (!lw_parse_size(size, &array->shape) || !lw_make_array(array)) {
        return false;
    }
    if (lw_count_parts(text, ",") != lw_count_of(&array->shape)) {
        return lw_refuse("the size %.*s has %" PRId64 " elements, but %" PRId64 " are given", LW_SHOWN(size),
                         lw_count_of(&array->shape), lw_count_parts(text, ","));
    }
    char* element = array->elements;
    return lw_parse_row(array->type, text, &element);
}
