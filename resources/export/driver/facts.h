/* ---- What the program knows of a pipeline beyond its metadata ---- */

enum { lw_most_dimensions = 32 };

/* Not every pipeline needs each of these. */
#define LW_MAYBE_UNUSED __attribute__((unused))
#define LW_HELPER LW_MAYBE_UNUSED static inline

typedef struct lw_entries {
    const char* name;
    int (*call)(void** arguments);
    const struct halide_filter_metadata_t* (*metadata)(void);
    void (*set_profiler)(void (*report)(void* context, const char* what, double ms), void* context);
    int (*set_option)(const char* name, const char* value);
    void (*release)(void);
    bool uses_device;
    bool answers_queries;
} lw_entries;

/* A buffer whose strides are free may be planar or interleaved. */
typedef enum lw_layout { lw_fixed, lw_planar, lw_interleaved } lw_layout;

typedef struct lw_facts {
    /* The name of an output's Func, which binds it too. */
    const char* alias;
    /* The argument with the first value of its Tuple, whose size it shares. */
    int leader;
    /* A scalar's value or a buffer's size, where nothing is bound. */
    const char* usual;
    /* The source itself gives that: as a scalar's estimate or default, or as the size for `realize`. */
    bool is_stated;
    lw_layout layout;
    uint64_t noise_seed;
    /* The elements that `ImageParam::set` gave an input. */
    const char* preset;
} lw_facts;

/* Where a size is open, an output's extent follows that of an input's data, and a generated input's an output's. */
typedef struct lw_link {
    int argument, dimension;
    int from_argument, from_dimension;
    double rate;
    /* Of several inputs with data, one of the highest rank decides. */
    int rank;
    bool copies_min;
} lw_link;

typedef enum lw_field { lw_min, lw_extent, lw_stride } lw_field;

typedef struct lw_slot {
    int argument, dimension;
    lw_field field;
} lw_slot;

/* The slot that a constraint's value reads. */
typedef struct lw_use {
    int constraint;
    lw_slot slot;
} lw_use;

LW_HELPER int64_t lw_quotient(int64_t a, int64_t b) {
    return b == 0 ? 0 : a / b - (a % b < 0 ? (b < 0 ? -1 : 1) : 0);
}

LW_HELPER int64_t lw_remainder(int64_t a, int64_t b) {
    return b == 0 ? 0 : a - lw_quotient(a, b) * b;
}

LW_HELPER int64_t lw_least(int64_t a, int64_t b) {
    return a < b ? a : b;
}

LW_HELPER int64_t lw_greatest(int64_t a, int64_t b) {
    return a > b ? a : b;
}

LW_HELPER int64_t lw_product(int64_t a, int64_t b) {
    return (int64_t)((uint64_t)a * (uint64_t)b);
}

LW_HELPER int64_t lw_truth(bool condition) {
    return condition;
}

LW_HELPER int64_t lw_truncated(double value) {
    return fabs(value) < 0x1p62 ? (int64_t)value : 0;
}

/* The sizes and scalars that are being tried. */
static int64_t lw_shape_of(int argument, int dimension, lw_field field);
LW_HELPER int64_t lw_whole_of(int argument);
LW_HELPER double lw_real_of(int argument);
/* Notes what a run would need of one dimension. */
LW_HELPER void lw_touch(int argument, int dimension, int64_t min, int64_t max);
