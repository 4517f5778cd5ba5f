/* The runtime of exported object code. The build compiles it to LLVM bitcode, and an export adds the pipeline. */

#include <stdatomic.h>

#include "../runtime/interface.h"
#include "../runtime/linkage.h"

#include "system.h"

#include "../runtime/portable.h"

#include "units.h"

/* The export defines it, field by field. */
extern const lw_pipeline lw_object_pipeline;
_Static_assert(offsetof(lw_pipeline, flags) == 5 * sizeof(void*) && sizeof(lw_pipeline) == 6 * sizeof(void*),
               "engine/backend/llvm/library/entry_points.cpp must follow");

/* Its `compute` and `query` call these. */

int32_t* lw_object_answers(const lw_run* run) {
    return run->shapes;
}

void* lw_object_host(const halide_buffer_t* buffer) {
    return buffer->host;
}

/* Each dimension has three fields. */
int32_t lw_object_shape(const halide_buffer_t* buffer, int32_t field) {
    const halide_dimension_t* dimension = &buffer->dim[field / 3];
    return field % 3 == 0 ? dimension->min : field % 3 == 1 ? dimension->extent : dimension->stride;
}

int lw_object_enter(lw_run* run, const void* frame, const lw_callable* root) {
    const lw_closure closure = {run, root, frame};
    return lw_run_closure(&closure, 0);
}

/* The export gives these the pipeline's name in place of `lw_object`. */

int lw_object_argv(void** arguments) {
    return lw_call(&lw_object_pipeline, arguments);
}

const struct halide_filter_metadata_t* lw_object_metadata(void) {
    return lw_object_pipeline.metadata;
}

void lw_object_set_profiler(lw_profiler profiler, void* context) {
    lw_set_profiler(profiler, context);
}

int lw_object_set_option(const char* name, const char* value) {
    return lw_set_option(&lw_object_pipeline, name, value);
}

void lw_object_release(void) {
    lw_release_kept(&lw_object_pipeline);
}
