/* ---- NumPy's .npy files. Their last axis is dimension 0. ---- */

static const char lw_npy_magic[] = "\x93NUMPY";
enum { lw_npy_magic_bytes = 6, lw_longest_npy_header = 1 << 16 };

typedef struct lw_npy_layout {
    bool is_swapped;
    bool is_fortran;
} lw_npy_layout;

static bool lw_is_big_endian(void) {
    const uint16_t one = 1;
    return *(const unsigned char*)&one == 0;
}

static lw_spelling lw_npy_code(lw_type type) {
    lw_spelling code;
    const char kind = type.bits == 1 ? 'b' : lw_is_float(type) ? 'f' : lw_is_signed(type) ? 'i' : 'u';
    snprintf(code.text, sizeof code.text, "%c%d", kind, (int)lw_bytes_of(type));
    return code;
}

static bool lw_parse_npy_code(lw_text code, lw_type* type) {
    static const lw_type types[] = {
        {halide_type_uint, 1},  {halide_type_uint, 8},   {halide_type_uint, 16},  {halide_type_uint, 32},
        {halide_type_uint, 64}, {halide_type_int, 8},    {halide_type_int, 16},   {halide_type_int, 32},
        {halide_type_int, 64},  {halide_type_float, 32}, {halide_type_float, 64},
    };
    for (size_t index = 0; index < sizeof types / sizeof types[0]; index++) {
        *type = types[index];
        if (lw_is(code, lw_npy_code(*type).text)) {
            return true;
        }
    }
    return lw_refuse("holds the NumPy type '%.*s', which is no bool, integer, float32 or float64", LW_SHOWN(code));
}

/* The header is a Python dictionary. Gives what follows a key's colon, or no text. */
static lw_text lw_npy_entry(const char* header, const char* key) {
    const char* found = strstr(header, key);
    const char* colon = found != NULL ? strchr(found, ':') : NULL;
    return lw_trimmed(lw_text_of(colon != NULL ? colon + 1 : ""));
}

static bool lw_parse_npy_shape(lw_text text, lw_shape* shape) {
    if (!lw_skip(&text, "(") || lw_count_parts(text, ")") < 2) {
        return lw_refuse("has a damaged header, whose shape is no tuple");
    }
    memset(shape, 0, sizeof *shape);
    for (lw_text rest = lw_next_part(&text, ")"); rest.at != NULL && rest.length > 0; shape->dimensions++) {
        const lw_text entry = lw_next_part(&rest, ",");
        if (shape->dimensions == lw_most_dimensions) {
            return lw_refuse("has more than %d dimensions", lw_most_dimensions);
        }
        memmove(shape->axes + 1, shape->axes, (size_t)shape->dimensions * sizeof(lw_axis));
        if (!lw_scan_coordinate(entry, &shape->axes[0].extent) || shape->axes[0].extent < 0) {
            return lw_refuse("has the extent '%.*s', which is no size that a buffer can have", LW_SHOWN(entry));
        }
    }
    return true;
}

static bool lw_parse_npy_header(const char* header, lw_array* array, lw_npy_layout* layout) {
    lw_text description = lw_npy_entry(header, "descr");
    lw_text order = lw_npy_entry(header, "fortran_order");
    if (lw_skip(&description, "[")) {
        return lw_refuse("holds records, not numbers");
    }
    const char* quote = lw_skip(&description, "'") ? "'" : lw_skip(&description, "\"") ? "\"" : NULL;
    layout->is_fortran = lw_skip(&order, "True");
    if (quote == NULL || (!layout->is_fortran && !lw_skip(&order, "False"))) {
        return lw_refuse("has a damaged header");
    }
    layout->is_swapped = lw_skip(&description, lw_is_big_endian() ? "<" : ">");
    if (!layout->is_swapped && !lw_skip(&description, lw_is_big_endian() ? ">" : "<") && !lw_skip(&description, "|") &&
        !lw_skip(&description, "=")) {
        return lw_refuse("has a damaged header");
    }
    return lw_parse_npy_code(lw_next_part(&description, quote), &array->type) &&
           lw_parse_npy_shape(lw_npy_entry(header, "shape"), &array->shape);
}

static bool lw_read_bytes(FILE* file, void* bytes, size_t count) {
    const size_t got = fread(bytes, 1, count, file);
    if (ferror(file)) {
        return lw_refuse("cannot be read: %s", strerror(errno));
    }
    return got == count || lw_refuse("is cut short by %zu bytes or more", count - got);
}

static bool lw_read_npy_magic(FILE* file) {
    char magic[lw_npy_magic_bytes] = {0};
    const size_t got = fread(magic, 1, sizeof magic, file);
    if (ferror(file)) {
        return lw_refuse("cannot be read: %s", strerror(errno));
    }
    if (memcmp(magic, "\x89PNG", 4) == 0 || memcmp(magic, "\xFF\xD8", 2) == 0) {
        return lw_refuse("is a picture, and this program reads only .npy files");
    }
    if (memcmp(magic, "PK", 2) == 0) {
        return lw_refuse("is an archive, such as a .npz: unpack it, and name one of its .npy files");
    }
    return memcmp(magic, lw_npy_magic, sizeof magic) == 0 || lw_refuse("is %s", got == 0 ? "empty" : "not a .npy file");
}

static bool lw_read_npy_header(FILE* file, lw_array* array, lw_npy_layout* layout) {
    static char header[lw_longest_npy_header + 1];
    unsigned char version[2];
    unsigned char size[4] = {0};
    if (!lw_read_npy_magic(file) || !lw_read_bytes(file, version, sizeof version)) {
        return false;
    }
    if (version[0] < 1 || version[0] > 3) {
        return lw_refuse("is in version %d of the .npy format, and only 1 to 3 are known", version[0]);
    }
    if (!lw_read_bytes(file, size, version[0] == 1 ? 2 : 4)) {
        return false;
    }
    const size_t length = size[0] | (size_t)size[1] << 8 | (size_t)size[2] << 16 | (size_t)size[3] << 24;
    if (length > lw_longest_npy_header) {
        return lw_refuse("has a damaged header, of %zu bytes", length);
    }
    header[length] = '\0';
    return lw_read_bytes(file, header, length) && lw_parse_npy_header(header, array, layout);
}

static void lw_mend_elements(const lw_array* array, bool is_swapped) {
    const size_t bytes = lw_bytes_of(array->type);
    const char* const end = array->elements + lw_bytes_in(array);
    for (char* element = array->elements; is_swapped && element < end; element += bytes) {
        for (size_t low = 0; low < bytes / 2; low++) {
            const char kept = element[low];
            element[low] = element[bytes - 1 - low];
            element[bytes - 1 - low] = kept;
        }
    }
    /* NumPy takes any byte but zero for true, and the pipeline only one. */
    for (char* element = array->elements; array->type.bits == 1 && element < end; element++) {
        *element = *element != 0;
    }
}

/* In Fortran order our outermost dimension is the file's innermost. */
static bool lw_transpose(lw_array* array) {
    char* const stored = array->elements;
    lw_shape layout = array->shape;
    int64_t stride = 1;
    for (int d = layout.dimensions - 1; d >= 0; d--) {
        layout.axes[d].stride = stride;
        stride *= layout.axes[d].extent;
    }
    if (lw_make_array(array)) {
        lw_exchange(array, stored, &layout, true);
    }
    free(stored);
    return array->elements != NULL;
}

static bool lw_read_npy_file(FILE* file, lw_array* array) {
    lw_npy_layout layout = {false, false};
    if (!lw_read_npy_header(file, array, &layout)) {
        return false;
    }
    if (lw_count_of(&array->shape) == 0) {
        return lw_refuse("is empty (%s)", lw_spell_size(&array->shape).text);
    }
    if (!lw_make_array(array)) {
        return lw_refuse("is too large: %s", lw_cause);
    }
    if (!lw_read_bytes(file, array->elements, lw_bytes_in(array))) {
        return false;
    }
    lw_mend_elements(array, layout.is_swapped);
    return !layout.is_fortran || lw_transpose(array) || lw_refuse("is too large: %s", lw_cause);
}

/* The caller frees the elements, also after a failure. */
static bool lw_read_npy(const char* path, lw_array* array) {
    FILE* file = fopen(path, "rb");
    if (file == NULL) {
        return lw_refuse("cannot read '%.1000s': %s", path, strerror(errno));
    }
    const bool is_read = lw_read_npy_file(file, array);
    fclose(file);
    return is_read || lw_refuse("'%s' %s", path, lw_cause);
}

static bool lw_write_npy_file(FILE* file, const lw_array* array) {
    char header[128 + lw_most_dimensions * 24];
    const char order = lw_bytes_of(array->type) == 1 ? '|' : lw_is_big_endian() ? '>' : '<';
    size_t length = (size_t)snprintf(header, sizeof header, "{'descr': '%c%s', 'fortran_order': False, 'shape': (",
                                     order, lw_npy_code(array->type).text);
    for (int d = array->shape.dimensions - 1; d >= 0; d--) {
        length +=
            (size_t)snprintf(header + length, sizeof header - length, "%" PRId64 ", ", array->shape.axes[d].extent);
    }
    /* The format asks that the elements start at a multiple of 64 bytes, after a newline. */
    const size_t prefix = lw_npy_magic_bytes + 4;
    const int padded = (int)((prefix + length + 2 + 64) / 64 * 64 - prefix);
    fprintf(file, "%s%c%c%c%c%s%-*s\n", lw_npy_magic, 1, 0, padded & 0xFF, padded >> 8, header,
            padded - (int)length - 1, ")}");
    fwrite(array->elements, 1, lw_bytes_in(array), file);
    return fflush(file) == 0 && !ferror(file);
}

/* Writes a file of its own beside the target, and renames that. On a failure errno has the cause. */
static bool lw_replace_file(const char* target, char* temporary, const lw_array* array) {
    struct stat old;
    FILE* file = fopen(temporary, "wbx");
    if (file == NULL) {
        return false;
    }
    bool is_written =
        lw_write_npy_file(file, array) && (stat(target, &old) != 0 || chmod(temporary, old.st_mode & 0777) == 0);
    is_written = fclose(file) == 0 && is_written && rename(temporary, target) == 0;
    const int cause = errno;
    if (!is_written) {
        remove(temporary);
    }
    errno = cause;
    return is_written;
}

static int lw_folder_length(const char* path) {
    const char* slash = strrchr(path, '/');
    return slash != NULL ? (int)(slash + 1 - path) : 0;
}

/* The path without links, as far as it exists. The caller frees it. On a failure errno has the cause. */
static char* lw_resolve(const char* path) {
    char* resolved = realpath(path, NULL);
    if (resolved != NULL) {
        return resolved;
    }
    const int length = lw_folder_length(path);
    char* folder = length > 0 ? strndup(path, (size_t)length) : strdup(".");
    char* real_folder = folder != NULL ? realpath(folder, NULL) : NULL;
    if (real_folder != NULL) {
        const size_t room = strlen(real_folder) + strlen(path) + 2;
        resolved = (char*)malloc(room);
        if (resolved != NULL) {
            snprintf(resolved, room, "%s/%s", real_folder, path + length);
        }
    }
    free(real_folder);
    free(folder);
    return resolved;
}

/* Gives the file that writing to this path would replace, which the caller frees, or NULL. */
static char* lw_output_target(const char* path) {
    const size_t length = strlen(path);
    struct stat old;
    if (length < 4 || (strcmp(path + length - 4, ".npy") != 0 && strcmp(path + length - 4, ".NPY") != 0)) {
        lw_refuse("cannot write '%.1000s': this program writes only .npy files, so end its name in .npy", path);
        return NULL;
    }
    if (stat(path, &old) == 0 && !S_ISREG(old.st_mode)) {
        lw_refuse("cannot write '%s': it is %s", path, S_ISDIR(old.st_mode) ? "a folder" : "no plain file");
        return NULL;
    }
    char* target = lw_resolve(path);
    if (target == NULL) {
        lw_refuse("cannot write '%.1000s': %s", path, errno == ENOENT ? "its folder does not exist" : strerror(errno));
    }
    return target;
}

static bool lw_write_npy(const char* path, const lw_array* array) {
    char* target = lw_output_target(path);
    if (target == NULL) {
        return false;
    }
    const size_t room = strlen(target) + 64;
    char* temporary = (char*)malloc(room);
    if (temporary != NULL) {
        snprintf(temporary, room, "%.*s.%ld.%ld.part", lw_folder_length(target), target, (long)getpid(),
                 (long)time(NULL));
    }
    const bool is_written = (temporary != NULL && lw_replace_file(target, temporary, array)) ||
                            lw_refuse("cannot write '%s': %s", path, strerror(errno));
    free(temporary);
    free(target);
    return is_written;
}
