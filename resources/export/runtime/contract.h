/* What generated code calls. The same text is C11 and C++17. In exported source all of it is static inline, and for
   object code it is compiled to LLVM bitcode, without any system header but <stdint.h>, <stddef.h> and <stdbool.h>. */

/* One call of a pipeline, which all its threads share. */
typedef struct lw_run {
    void *user_context;
    /* In a bounds query: a min, an extent and a stride for each dimension of each buffer. */
    int32_t *shapes;
    /* ...and what the runtime needs. */
} lw_run;

/* `arguments` are those of NAME_argv. Each gives zero, or anything else once the run has failed. */
typedef struct lw_pipeline {
    const struct halide_filter_metadata_t *metadata;
    int (*compute)(lw_run *run, void **arguments);
    int (*query)(lw_run *run, void **arguments);
    /* ...and flags, and what a device needs at the start and the end of a call. */
} lw_pipeline;

/* The whole of NAME_argv: checks, a bounds query or the work, and the release of all that is still allocated. */
int lw_call(const lw_pipeline *pipeline, void **arguments);

/* A word is an integer or a bool that is extended to 64 bits, an address, or the bits of a double. */
int64_t lw_word_of(double value);
/* The text is that of `typed_message`. Only the first failure of a run is reported. It ends every wait, and gives the
   code. `words` may be NULL if the text needs none. */
int lw_fail(lw_run *run, int code, const char *text, const int64_t *words);
/* Zero, or the code of the first failure. */
int lw_failure(lw_run *run);
void lw_print(lw_run *run, const char *text, const int64_t *words);
/* The time from here on is this stage's, for a profiler. Only the caller's thread calls it. */
void lw_clock(lw_run *run, const char *stage);

/* Fails and gives NULL if there is no room, or if the count is 2^31, which stands for any that is too large. It gives
   an address for a count of zero too. What a failed run has not freed, lw_call does. */
void *lw_allocate(lw_run *run, int64_t count, int64_t element_bytes, const char *name);
void lw_free(lw_run *run, void *address);

/* Runs both at once, the producer on a thread of its own, and gives lw_failure. */
typedef int (*lw_side)(lw_run *run, const void *frame);
int lw_fork(lw_run *run, lw_side producer, const void *producer_frame, lw_side consumer, const void *consumer_frame);
/* A count below one does nothing. The wait gives lw_failure. */
int lw_acquire(lw_run *run, int64_t *semaphore, int64_t count);
void lw_release(lw_run *run, int64_t *semaphore, int64_t count);
/* The address may be NULL. A thread holds one lock at most. One that fails may keep it, so a failure ends the wait. */
void lw_lock(lw_run *run, const void *address);
void lw_unlock(lw_run *run, const void *address);

/* For memoize. The words are the address and the bytes of each buffer, and then the key. `site` tells the statements of
   one pipeline apart. lw_recall gives whether it has filled the buffers. */
bool lw_recall(lw_run *run, int site, int buffers, const int64_t *words, int count);
void lw_remember(lw_run *run, int site, int buffers, const int64_t *words, int count);
