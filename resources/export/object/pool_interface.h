/* The library's thread pool, with Halide's names. A task gives zero, or an error code. */
#if !defined(HALIDE_HALIDERUNTIME_H) && !defined(LOOPWRIGHT_POOL_INTERFACE_1)
#define LOOPWRIGHT_POOL_INTERFACE_1

#ifdef __cplusplus
extern "C" {
#endif

typedef int (*halide_task_t)(void* user_context, int task_number, uint8_t* closure);
typedef int (*halide_do_task_t)(void* user_context, halide_task_t task, int task_number, uint8_t* closure);
typedef int (*halide_do_par_for_t)(void* user_context, halide_task_t task, int min, int size, uint8_t* closure);

/* Runs the tasks from `min` on, each through halide_do_task, and gives zero or the code of one that failed. */
int halide_do_par_for(void* user_context, halide_task_t task, int min, int size, uint8_t* closure);
int halide_do_task(void* user_context, halide_task_t task, int task_number, uint8_t* closure);

int halide_default_do_par_for(void* user_context, halide_task_t task, int min, int size, uint8_t* closure);
int halide_default_do_task(void* user_context, halide_task_t task, int task_number, uint8_t* closure);

/* Each gives the function that it replaces. */
halide_do_par_for_t halide_set_custom_do_par_for(halide_do_par_for_t do_par_for);
halide_do_task_t halide_set_custom_do_task(halide_do_task_t do_task);

#ifdef __cplusplus
}
#endif

#endif
