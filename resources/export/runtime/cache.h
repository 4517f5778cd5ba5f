/* The results of `memoize`. Past its size the cache drops what was used longest ago, but never the newest entry, so a
   result that is larger than all of it still serves the next call. */

/* Its key follows it, and then its contents. */
typedef struct lw_entry {
    int64_t bytes;
    const lw_pipeline* pipeline;
    struct lw_entry* next_in_bucket;
    struct lw_entry* older;
    struct lw_entry* newer;
    uint32_t hash;
    int32_t site;
    int32_t key_words;
    /* The cache, and each thread that is copying it out. */
    int32_t users;
} lw_entry;

enum { LW_CACHE_BUCKETS = 1024, LW_DEFAULT_CACHE_BYTES = 256 << 20 };

typedef struct lw_cache {
    int64_t size;
    int64_t held;
    lw_entry* newest;
    lw_entry* oldest;
    lw_entry* buckets[LW_CACHE_BUCKETS];
    int32_t lock;
} lw_cache;

/* All pipelines share it. The number is that of its layout. */
LW_SHARED lw_cache lw_shared_cache_1;

/* Until the one that frees it, these need the cache's lock. */
LW_API void lw_make_newest(lw_cache* cache, lw_entry* entry) {
    entry->older = cache->newest;
    entry->newer = NULL;
    *(cache->newest ? &cache->newest->newer : &cache->oldest) = entry;
    cache->newest = entry;
}

LW_API void lw_take_out_of_order(lw_cache* cache, lw_entry* entry) {
    *(entry->newer ? &entry->newer->older : &cache->newest) = entry->older;
    *(entry->older ? &entry->older->newer : &cache->oldest) = entry->newer;
}

LW_API void lw_take_out(lw_cache* cache, lw_entry* entry) {
    lw_entry** link = &cache->buckets[entry->hash % LW_CACHE_BUCKETS];
    while (*link != entry) {
        link = &(*link)->next_in_bucket;
    }
    *link = entry->next_in_bucket;
    lw_take_out_of_order(cache, entry);
    cache->held -= entry->bytes;
}

LW_API lw_entry* lw_find_entry(lw_cache* cache, const lw_entry* like, const int64_t* key) {
    for (lw_entry* entry = cache->buckets[like->hash % LW_CACHE_BUCKETS]; entry; entry = entry->next_in_bucket) {
        bool is_same = entry->hash == like->hash && entry->pipeline == like->pipeline && entry->site == like->site &&
                       entry->key_words == like->key_words && entry->bytes == like->bytes;
        for (int i = 0; is_same && i < like->key_words; i++) {
            is_same = ((const int64_t*)(entry + 1))[i] == key[i];
        }
        if (is_same) {
            return entry;
        }
    }
    return NULL;
}

/* An entry outlasts the call that made it, and so that call's user context. */
LW_API void lw_let_go(lw_entry* entry) {
    if (__atomic_sub_fetch(&entry->users, 1, __ATOMIC_ACQ_REL) == 0) {
        halide_free(NULL, entry);
    }
}

/* A list of entries that were taken out, which is linked as a bucket is. */
LW_API void lw_let_all_go(lw_entry* list) {
    while (list) {
        lw_entry* entry = list;
        list = entry->next_in_bucket;
        lw_let_go(entry);
    }
}

LW_API void lw_trim_cache(lw_cache* cache) {
    lw_entry* dropped = NULL;
    lw_spin_lock(&cache->lock);
    while (cache->held > (cache->size > 0 ? cache->size : (int64_t)LW_DEFAULT_CACHE_BYTES) &&
           cache->oldest != cache->newest) {
        lw_entry* entry = cache->oldest;
        lw_take_out(cache, entry);
        entry->next_in_bucket = dropped;
        dropped = entry;
    }
    lw_spin_unlock(&cache->lock);
    lw_let_all_go(dropped);
}

/* Drops the results of one pipeline or, given null, of all. */
LW_API void lw_forget(const lw_pipeline* pipeline) {
    lw_cache* cache = &lw_shared_cache_1;
    lw_entry* dropped = NULL;
    lw_spin_lock(&cache->lock);
    for (lw_entry* entry = cache->oldest; entry; entry = entry->newer) {
        if (!pipeline || entry->pipeline == pipeline) {
            lw_take_out(cache, entry);
            entry->next_in_bucket = dropped;
            dropped = entry;
        }
    }
    lw_spin_unlock(&cache->lock);
    lw_let_all_go(dropped);
}

/* The head of the entry that these words would make. */
LW_API lw_entry lw_entry_for(lw_run* run, int site, int buffers, const int64_t* words, int count) {
    lw_entry entry = {0, run->pipeline, NULL, NULL, NULL, (uint32_t)site, site, count - 2 * buffers, 1};
    entry.bytes = (int64_t)(sizeof entry + (size_t)entry.key_words * sizeof *words);
    for (int i = 0; i < buffers; i++) {
        entry.bytes += words[2 * i + 1];
    }
    for (int i = 2 * buffers; i < count; i++) {
        entry.hash = (uint32_t)(((uint64_t)words[i] ^ entry.hash) * 0x9E3779B97F4A7C15U >> 32);
    }
    return entry;
}

LW_API char* lw_contents_of(lw_entry* entry) {
    return (char*)((int64_t*)(entry + 1) + entry->key_words);
}

/* The words are the address and the bytes of each buffer, and then the key. `site` tells the statements of one pipeline
   apart. It gives whether it has filled the buffers. */
LW_API bool lw_recall(lw_run* run, int site, int buffers, const int64_t* words, int count) {
    lw_cache* cache = &lw_shared_cache_1;
    const lw_entry like = lw_entry_for(run, site, buffers, words, count);
    lw_spin_lock(&cache->lock);
    lw_entry* entry = lw_find_entry(cache, &like, words + 2 * buffers);
    if (entry) {
        __atomic_add_fetch(&entry->users, 1, __ATOMIC_RELAXED);
        lw_take_out_of_order(cache, entry);
        lw_make_newest(cache, entry);
    }
    lw_spin_unlock(&cache->lock);
    if (!entry) {
        return false;
    }
    const char* contents = lw_contents_of(entry);
    for (int i = 0; i < buffers; i++) {
        __builtin_memcpy((void*)(uintptr_t)words[2 * i], contents, (size_t)words[2 * i + 1]);
        contents += words[2 * i + 1];
    }
    lw_let_go(entry);
    return true;
}

/* Without memory for it, the result is just not kept. */
LW_API void lw_remember(lw_run* run, int site, int buffers, const int64_t* words, int count) {
    lw_cache* cache = &lw_shared_cache_1;
    const lw_entry like = lw_entry_for(run, site, buffers, words, count);
    lw_entry* entry = lw_failure(run) == 0 ? (lw_entry*)halide_malloc(run->user_context, (size_t)like.bytes) : NULL;
    if (!entry) {
        return;
    }
    *entry = like;
    __builtin_memcpy(entry + 1, words + 2 * buffers, (size_t)like.key_words * sizeof *words);
    char* contents = lw_contents_of(entry);
    for (int i = 0; i < buffers; i++) {
        __builtin_memcpy(contents, (const void*)(uintptr_t)words[2 * i], (size_t)words[2 * i + 1]);
        contents += words[2 * i + 1];
    }

    lw_spin_lock(&cache->lock);
    const bool is_new = !lw_find_entry(cache, &like, words + 2 * buffers);
    if (is_new) {
        entry->next_in_bucket = cache->buckets[like.hash % LW_CACHE_BUCKETS];
        cache->buckets[like.hash % LW_CACHE_BUCKETS] = entry;
        lw_make_newest(cache, entry);
        cache->held += like.bytes;
    }
    lw_spin_unlock(&cache->lock);
    if (is_new) {
        lw_trim_cache(cache);
    } else {
        lw_let_go(entry);
    }
}

#ifndef LW_NO_RUNTIME
LW_SHARED void halide_memoization_cache_set_size(int64_t bytes) {
    lw_spin_lock(&lw_shared_cache_1.lock);
    lw_shared_cache_1.size = bytes;
    lw_spin_unlock(&lw_shared_cache_1.lock);
    lw_trim_cache(&lw_shared_cache_1);
}

/* A key here covers all that a result depends on, the contents of inputs too, so evicting only gives memory back. */
LW_SHARED void halide_memoization_cache_evict(void* user_context, uint64_t eviction_key) {
    (void)user_context;
    (void)eviction_key;
    lw_forget(NULL);
}

LW_SHARED void halide_memoization_cache_cleanup(void) {
    lw_forget(NULL);
}
#endif
