/* ---- What the program gives the pipeline: memory, and places for errors, prints and times ---- */

/* A large block is kept when it is freed. Otherwise each run would pay the system for its pages again. */
enum { lw_block_alignment = 128, lw_least_kept_bytes = 32 << 10 };

typedef struct lw_block {
    void* start;
    size_t bytes;
    struct lw_block* next;
} lw_block;

typedef struct lw_share {
    char* what;
    int64_t count;
    double ms;
} lw_share;

/* The pipeline's threads call the hooks at once. */
static pthread_mutex_t lw_hooks_lock = PTHREAD_MUTEX_INITIALIZER;
static lw_block* lw_spare_blocks;
static char lw_pipeline_error[sizeof lw_cause];
static bool lw_drops_prints;
static lw_share* lw_shares;
static size_t lw_share_count;

static lw_block* lw_take_spare_block(size_t bytes) {
    lw_block** best = NULL;
    pthread_mutex_lock(&lw_hooks_lock);
    for (lw_block** place = &lw_spare_blocks; *place != NULL; place = &(*place)->next) {
        if ((*place)->bytes >= bytes && (*place)->bytes / 2 <= bytes &&
            (best == NULL || (*place)->bytes < (*best)->bytes)) {
            best = place;
        }
    }
    lw_block* block = best != NULL ? *best : NULL;
    if (block != NULL) {
        *best = block->next;
    }
    pthread_mutex_unlock(&lw_hooks_lock);
    return block;
}

static char* lw_aligned(char* address, uintptr_t alignment) {
    return address + (alignment - (uintptr_t)address % alignment) % alignment;
}

/* A block's record lies just before its bytes. */
static void* lw_give_block(void* user_context, size_t bytes) {
    (void)user_context;
    lw_block* block = bytes >= lw_least_kept_bytes ? lw_take_spare_block(bytes) : NULL;
    if (block == NULL) {
        char* start = bytes < SIZE_MAX / 2 ? (char*)malloc(sizeof(lw_block) + lw_block_alignment + bytes) : NULL;
        if (start == NULL) {
            return NULL;
        }
        block = (lw_block*)(void*)lw_aligned(start + sizeof(lw_block), lw_block_alignment) - 1;
        block->start = start;
        block->bytes = bytes;
    }
    return block + 1;
}

static void lw_return_block(void* user_context, void* address) {
    (void)user_context;
    if (address == NULL) {
        return;
    }
    lw_block* block = (lw_block*)address - 1;
    if (block->bytes < lw_least_kept_bytes) {
        free(block->start);
        return;
    }
    pthread_mutex_lock(&lw_hooks_lock);
    block->next = lw_spare_blocks;
    lw_spare_blocks = block;
    pthread_mutex_unlock(&lw_hooks_lock);
}

static void lw_free_spare_blocks(void) {
    while (lw_spare_blocks != NULL) {
        void* start = lw_spare_blocks->start;
        lw_spare_blocks = lw_spare_blocks->next;
        free(start);
    }
}

static void lw_note_error(void* user_context, const char* message) {
    (void)user_context;
    const lw_text text = lw_trimmed(lw_text_of(message));
    pthread_mutex_lock(&lw_hooks_lock);
    if (lw_pipeline_error[0] == '\0') {
        snprintf(lw_pipeline_error, sizeof lw_pipeline_error, "%.*s", (int)text.length, text.at);
    }
    pthread_mutex_unlock(&lw_hooks_lock);
}

/* Takes what one of the pipeline's functions gave. */
static bool lw_succeeded(int code) {
    if (code != 0 && lw_pipeline_error[0] != '\0') {
        lw_refuse("%s", lw_pipeline_error);
    } else if (code != 0) {
        lw_refuse("the pipeline failed with code %d", code);
    }
    lw_pipeline_error[0] = '\0';
    return code == 0;
}

static void lw_pass_print_on(void* user_context, const char* text) {
    (void)user_context;
    if (!lw_drops_prints) {
        fputs(text, stderr);
    }
}

static lw_share* lw_share_of(const char* what) {
    for (size_t index = 0; index < lw_share_count; index++) {
        if (strcmp(lw_shares[index].what, what) == 0) {
            return &lw_shares[index];
        }
    }
    lw_share* grown = (lw_share*)realloc(lw_shares, (lw_share_count + 1) * sizeof(lw_share));
    if (grown == NULL) {
        return NULL;
    }
    const lw_share share = {strdup(what), 0, 0};
    lw_shares = grown;
    lw_shares[lw_share_count] = share;
    return share.what != NULL ? &lw_shares[lw_share_count++] : NULL;
}

/* The context is a bool, which it sets if there is no memory for the time. */
static void lw_note_time(void* is_incomplete, const char* what, double ms) {
    pthread_mutex_lock(&lw_hooks_lock);
    lw_share* share = lw_share_of(what);
    if (share != NULL) {
        share->count++;
        share->ms += ms;
    } else {
        *(bool*)is_incomplete = true;
    }
    pthread_mutex_unlock(&lw_hooks_lock);
}

static void lw_forget_shares(void) {
    for (; lw_share_count > 0; lw_share_count--) {
        free(lw_shares[lw_share_count - 1].what);
    }
    free(lw_shares);
    lw_shares = NULL;
}

static void lw_set_hooks(void) {
    halide_set_custom_malloc(lw_give_block);
    halide_set_custom_free(lw_return_block);
    halide_set_error_handler(lw_note_error);
    halide_set_custom_print(lw_pass_print_on);
}
