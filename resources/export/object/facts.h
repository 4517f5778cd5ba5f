/* What an export knows of its target. It gives these their values, and the branches that are not taken go. */

enum { LW_OTHER, LW_APPLE, LW_ANDROID, LW_BARE };
extern const int32_t lw_system;
extern const int32_t lw_has_threads;
/* Whether time_t has 64 bits. */
extern const int32_t lw_has_wide_seconds;
/* In bytes, of Funcs' storage. */
extern const int32_t lw_storage_alignment;
