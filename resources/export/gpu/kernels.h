/* How NAME_kernels.h describes a kernel, and what the host's code works out a launch with. */

typedef enum lw_parameter_kind {
    /* An lw_array. */
    LW_READ_ARRAY,
    LW_WRITTEN_ARRAY,
    LW_32_BITS,
    LW_64_BITS,
    /* The bytes of a shared array, as an int64_t. */
    LW_SHARED_ARRAY,
    /* The status block, which the runtime gives. */
    LW_STATUS
} lw_parameter_kind;

typedef struct lw_parameter {
    lw_parameter_kind kind;
    /* In the kernel's struct of arguments. */
    size_t offset;
} lw_parameter;

/* Of a check or a print. Each value takes two words of the status block, and has a letter in `types`: i for int32_t, u
   for uint32_t, f for float, and w for any of 64 bits. */
typedef struct lw_status_message {
    int code;
    const char *pattern;
    const char *types;
} lw_status_message;

/* The status block is words that start as zero. The first thread whose check fails puts the number of that check in
   word 0, counting from 1, and its values from word 2 on. Word `print_word` counts the lines that are printed, and as
   many as fit follow it: the number of the print, counting from 0, and its values. */
typedef struct lw_status_layout {
    int words;
    int print_word;
    int words_per_print;
    int checks;
    int prints;
    /* The checks, and then the prints. */
    const lw_status_message *messages;
} lw_status_layout;

typedef struct lw_kernel {
    int number;
    const char *function;
    const char *stage;
    /* It has no thread loops, so the launch may make one group of several blocks along x. */
    bool is_grouped;
    /* Of the shared arrays that it declares itself. */
    int64_t shared_bytes;
    int parameter_count;
    const lw_parameter *parameters;
    const lw_status_layout *reports;
} lw_kernel;

typedef struct lw_extents {
    int64_t along[3];
} lw_extents;

static inline lw_extents lw_blocks(int64_t x, int64_t y, int64_t z) {
    const lw_extents extents = {{x, y, z}};
    return extents;
}

static inline lw_extents lw_block_of(int64_t x, int64_t y, int64_t z) {
    return lw_blocks(x, y, z);
}

/* A product of sizes, which stops growing far above any device's limit. */
static inline int64_t lw_size_times(int64_t a, int64_t b) {
    const int64_t most = (int64_t)1 << 50;
    return a < 1 || b < 1 ? 0 : a > most / b ? most : a * b;
}

/* A twin begins at its lowest address. This is how far above that a dimension with a negative stride starts. */
static inline uint32_t lw_reversal(int64_t extent, int64_t stride) {
    return stride < 0 ? (uint32_t)((extent - 1) * -stride) : 0;
}
