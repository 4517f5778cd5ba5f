/* What passes between a pipeline and its caller. The names and layouts are those of Halide's runtime. */
#if !defined(HALIDE_HALIDERUNTIME_H) && !defined(LOOPWRIGHT_INTERFACE_1)
#define LOOPWRIGHT_INTERFACE_1

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#define LW_HELD_IN(type) : type
#else
#define LW_HELD_IN(type)
#endif

typedef enum LW_HELD_IN(uint8_t) {
    halide_type_int,
    halide_type_uint,
    halide_type_float,
    halide_type_handle,
    halide_type_bfloat
} halide_type_code_t;

/* A bool is an unsigned integer of one bit, and takes a byte. */
struct halide_type_t {
#ifdef __cplusplus
    halide_type_code_t code;
#else
    uint8_t code;
#endif
    uint8_t bits;
    uint16_t lanes;

#ifdef __cplusplus
    halide_type_t() = default;
    constexpr halide_type_t(halide_type_code_t its_code, uint8_t its_bits, uint16_t its_lanes = 1)
        : code(its_code), bits(its_bits), lanes(its_lanes) {}
    constexpr int bytes() const { return (bits + 7) / 8; }
    constexpr bool operator==(const halide_type_t& other) const {
        return code == other.code && bits == other.bits && lanes == other.lanes;
    }
    constexpr bool operator!=(const halide_type_t& other) const { return !(*this == other); }
#endif
};

/* The stride counts elements. */
typedef struct halide_dimension_t {
    int32_t min, extent, stride;
    uint32_t flags;

#ifdef __cplusplus
    halide_dimension_t() = default;
    constexpr halide_dimension_t(int32_t its_min, int32_t its_extent, int32_t its_stride, uint32_t its_flags = 0)
        : min(its_min), extent(its_extent), stride(its_stride), flags(its_flags) {}
#endif
} halide_dimension_t;

typedef enum LW_HELD_IN(uint64_t) {
    halide_buffer_flag_host_dirty = 1,
    halide_buffer_flag_device_dirty = 2
} halide_buffer_flags;

struct halide_device_interface_t;

/* Set all of it to zero, and then fill in `host`, `type`, `dimensions` and `dim`. */
typedef struct halide_buffer_t {
    uint64_t device;
    const struct halide_device_interface_t* device_interface;
    /* The element at the min of every dimension. If it is null, the call is a bounds query. */
    uint8_t* host;
    uint64_t flags;
    struct halide_type_t type;
    int32_t dimensions;
    halide_dimension_t* dim;
    void* padding;

#ifdef __cplusplus
    bool is_bounds_query() const { return !host && device == 0; }
    bool host_dirty() const { return (flags & halide_buffer_flag_host_dirty) != 0; }
    bool device_dirty() const { return (flags & halide_buffer_flag_device_dirty) != 0; }
    void set_host_dirty(bool is_dirty = true) { flags = (flags & ~(uint64_t)1) | (is_dirty ? 1 : 0); }
#endif
} halide_buffer_t;

struct halide_scalar_value_t {
    union {
        bool b;
        int8_t i8;
        int16_t i16;
        int32_t i32;
        int64_t i64;
        uint8_t u8;
        uint16_t u16;
        uint32_t u32;
        uint64_t u64;
        float f32;
        double f64;
        void* handle;
    } u;
};

enum halide_argument_kind_t {
    halide_argument_kind_input_scalar,
    halide_argument_kind_input_buffer,
    halide_argument_kind_output_buffer
};

/* What the source does not state is null. */
struct halide_filter_argument_t {
    const char* name;
    int32_t kind;
    int32_t dimensions;
    struct halide_type_t type;
    const struct halide_scalar_value_t *scalar_def, *scalar_min, *scalar_max, *scalar_estimate;
    /* A min and an extent for each dimension. */
    const int64_t* const* buffer_estimates;
};

struct halide_filter_metadata_t {
#ifdef __cplusplus
    static const int32_t VERSION = 1;
#endif
    int32_t version;
    int32_t num_arguments;
    const struct halide_filter_argument_t* arguments;
    const char* target;
    const char* name;
};

enum halide_error_code_t {
    halide_error_code_success = 0,
    halide_error_code_generic_error = -1,
    halide_error_code_explicit_bounds_too_small = -2,
    halide_error_code_bad_type = -3,
    halide_error_code_access_out_of_bounds = -4,
    halide_error_code_buffer_allocation_too_large = -5,
    halide_error_code_buffer_extents_too_large = -6,
    halide_error_code_constraints_make_required_region_smaller = -7,
    halide_error_code_constraint_violated = -8,
    halide_error_code_param_too_small = -9,
    halide_error_code_param_too_large = -10,
    halide_error_code_out_of_memory = -11,
    halide_error_code_buffer_argument_is_null = -12,
    halide_error_code_copy_to_host_failed = -14,
    halide_error_code_copy_to_device_failed = -15,
    halide_error_code_device_malloc_failed = -16,
    halide_error_code_device_sync_failed = -17,
    halide_error_code_device_free_failed = -18,
    halide_error_code_no_device_interface = -19,
    halide_error_code_unimplemented = -20,
    halide_error_code_symbol_not_found = -21,
    halide_error_code_internal_error = -22,
    halide_error_code_device_run_failed = -23,
    halide_error_code_unaligned_host_ptr = -24,
    halide_error_code_bad_fold = -25,
    halide_error_code_fold_factor_too_small = -26,
    halide_error_code_requirement_failed = -27,
    halide_error_code_buffer_extents_negative = -28,
    halide_error_code_gpu_device_error = -29,
    halide_error_code_specialize_fail = -31,
    halide_error_code_host_is_null = -34,
    halide_error_code_incompatible_device_interface = -42,
    halide_error_code_bad_dimensions = -43,
    halide_error_code_device_dirty_with_no_device_support = -44,
    halide_error_code_storage_bound_too_small = -45,
    halide_error_code_split_factor_not_positive = -46
};

/* There are two ways to replace each of the next four: define it, or give its setter a function. A setter gives the
   function that it replaces, and must not be called while a pipeline runs. */

/* By default it prints the message and aborts. If it returns, the pipeline gives an error code. */
void halide_error(void* user_context, const char* message);
/* By default it writes to standard output. */
void halide_print(void* user_context, const char* text);
/* Null stands for a lack of memory. Both may be called by several threads at once. */
void* halide_malloc(void* user_context, size_t bytes);
void halide_free(void* user_context, void* address);

void halide_default_error(void* user_context, const char* message);
void halide_default_print(void* user_context, const char* text);
void* halide_default_malloc(void* user_context, size_t bytes);
void halide_default_free(void* user_context, void* address);

typedef void (*halide_error_handler_t)(void*, const char*);
typedef void (*halide_print_t)(void*, const char*);
typedef void* (*halide_malloc_t)(void*, size_t);
typedef void (*halide_free_t)(void*, void*);
halide_error_handler_t halide_set_error_handler(halide_error_handler_t handler);
halide_print_t halide_set_custom_print(halide_print_t handler);
halide_malloc_t halide_set_custom_malloc(halide_malloc_t handler);
halide_free_t halide_set_custom_free(halide_free_t handler);

/* For parallel loops. Zero stands for HL_NUM_THREADS, or else the machine's. It gives the number that was set before.
 */
int halide_set_num_threads(int count);
int halide_get_num_threads(void);
void halide_shutdown_thread_pool(void);

/* For the results of `memoize`. A size of zero stands for 256 MiB. Evicting drops all results, whatever the key. */
void halide_memoization_cache_set_size(int64_t bytes);
void halide_memoization_cache_evict(void* user_context, uint64_t eviction_key);
void halide_memoization_cache_cleanup(void);

#undef LW_HELD_IN
#ifdef __cplusplus
}
#endif

#endif
