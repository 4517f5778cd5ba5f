#include <stdbool.h>
#include <stdint.h>

/* They are defined below. */
struct halide_buffer_t;
struct halide_filter_metadata_t;

#ifndef HALIDE_FUNCTION_ATTRS
#define HALIDE_FUNCTION_ATTRS
#endif
