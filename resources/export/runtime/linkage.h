/* Each pipeline has its own copy of these. */
#ifndef LW_API
#define LW_API static inline
#endif

/* A program has one of each of these, however many pipelines it links, and a definition of its own wins. */
#define LW_SHARED __attribute__((weak))
