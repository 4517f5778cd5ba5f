/* What NAME_set_option sets for the device. An empty value puts the default back. */

#include <errno.h>
#include <sys/stat.h>

static inline char* lw_joined(lw_fault* fault, const char* a, const char* between, const char* b) {
    const size_t room = strlen(a) + strlen(between) + strlen(b) + 1;
    char* text = (char*)lw_room_for(fault, room, 1);
    if (text) {
        lw_extend(text, room, "%s%s%s", a, between, b);
    }
    return text;
}

/* Gives null if it cannot, and errno says why. */
static inline char* lw_read_text(const char* path) {
    FILE* file = fopen(path, "rb");
    char* text = NULL;
    size_t length = 0;
    for (size_t room = 1 << 16; file; room *= 2) {
        char* larger = (char*)realloc(text, room);
        length += larger ? fread(larger + length, 1, room - 1 - length, file) : 0;
        text = larger ? larger : text;
        if (!larger || ferror(file)) {
            const int cause = errno;
            free(text);
            fclose(file);
            errno = cause;
            return NULL;
        }
        if (feof(file)) {
            text[length] = '\0';
            fclose(file);
            break;
        }
    }
    return text;
}

static inline void lw_choose(char** setting, char* value) {
    free(*setting);
    *setting = value;
    lw_gpu.must_close = true;
}

static inline void lw_set_device(lw_fault* fault, const char* wanted) {
    lw_device_list list;
    if (*wanted == '\0') {
        lw_choose(&lw_chosen.device, NULL);
    } else if (lw_choose_device(fault, wanted, &list) >= 0) {
        lw_choose(&lw_chosen.device, lw_joined(fault, wanted, "", ""));
    }
}

static inline void lw_add_build_option(lw_fault* fault, const char* option) {
    const size_t count = (size_t)lw_chosen.option_count;
    lw_gpu.must_close = true;
    if (*option == '\0') {
        while (lw_chosen.option_count > 0) {
            free(lw_chosen.options[--lw_chosen.option_count]);
        }
        return;
    }
    char** options = (char**)lw_room_for(fault, count + 1, sizeof *options);
    char* copy = options ? lw_joined(fault, option, "", "") : NULL;
    if (!copy) {
        free(options);
        return;
    }
    options[count] = copy;
    for (size_t i = 0; i < count; i++) {
        options[i] = lw_chosen.options[i];
    }
    free(lw_chosen.options);
    lw_chosen.options = options;
    lw_chosen.option_count++;
}

static inline void lw_set_group_size(lw_fault* fault, const char* value) {
    const int size = lw_read_count(value, 1024);
    if (size > 0 || *value == '\0') {
        lw_chosen.group_size = size > 0 ? size : 0;
    } else {
        lw_explain(fault, halide_error_code_generic_error,
                   "'default-group-size' takes a whole number from 1 to 1024, not '%s'", value);
    }
}

/* A folder that cannot be made shows when the file is written. */
static inline void lw_make_folders_of(char* path) {
    for (char* slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0777);
        *slash = '/';
    }
}

static inline bool lw_write_new_text(const char* path, const char* text) {
    FILE* file = fopen(path, "wbx");
    if (!file) {
        return false;
    }
    const bool is_written = fputs(text, file) >= 0;
    if (fclose(file) == 0 && is_written) {
        return true;
    }
    const int cause = errno;
    remove(path);
    errno = cause;
    return false;
}

/* It never replaces another text, which may be someone's work. */
static inline void lw_dump_kernels(lw_fault* fault, const char* folder) {
    char* path = *folder != '\0' ? lw_joined(fault, folder, "/", lw_kernels()->name) : NULL;
    if (!path) {
        return;
    }
    lw_make_folders_of(path);
    char* old = lw_read_text(path);
    if (old && strcmp(old, lw_kernels()->text) != 0) {
        lw_explain(fault, halide_error_code_generic_error,
                   "'%s' holds other kernels, which may have been edited; remove it, or dump into another folder",
                   path);
    } else if (!old && !lw_write_new_text(path, lw_kernels()->text)) {
        lw_explain(fault, halide_error_code_generic_error, "cannot write '%s': %s", path, strerror(errno));
    }
    free(old);
    free(path);
}

static inline void lw_load_kernels(lw_fault* fault, const char* folder) {
    if (*folder == '\0') {
        lw_choose(&lw_chosen.text, NULL);
        return;
    }
    char* path = lw_joined(fault, folder, "/", lw_kernels()->name);
    char* text = path ? lw_read_text(path) : NULL;
    if (!text) {
        lw_explain(fault, halide_error_code_generic_error, "cannot read '%s': %s", path ? path : folder,
                   strerror(errno));
    } else if (strncmp(text, "\xFF\xFE", 2) == 0 || strncmp(text, "\xFE\xFF", 2) == 0) {
        lw_explain(fault, halide_error_code_generic_error, "'%s' is saved as UTF-16; save it as UTF-8", path);
        free(text);
    } else {
        /* Not every compiler skips a byte order mark. */
        if (strncmp(text, "\xEF\xBB\xBF", 3) == 0) {
            memmove(text, text + 3, strlen(text + 3) + 1);
        }
        lw_choose(&lw_chosen.text, text);
    }
    free(path);
}

static inline bool lw_set_device_option(lw_run* run, const char* name, const char* value) {
    static const struct {
        const char* name;
        void (*set)(lw_fault* fault, const char* value);
    } known[] = {{"device", lw_set_device},
                 {"build-option", lw_add_build_option},
                 {"default-group-size", lw_set_group_size},
                 {"dump-kernels", lw_dump_kernels},
                 {"load-kernels", lw_load_kernels}};
    for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
        if (strcmp(name, known[i].name) == 0) {
            lw_turn turn;
            lw_begin_turn(&turn, run);
            known[i].set(&turn.fault, value);
            lw_end_turn(&turn);
            return true;
        }
    }
    return false;
}
