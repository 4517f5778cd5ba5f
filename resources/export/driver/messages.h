/* ---- Messages and text ---- */

enum { lw_done = 0, lw_failed = 1, lw_wrong_usage = 2 };

/* Why the last step that gave false did so. */
static char lw_cause[4096];
/* The real standard output. Whatever the pipeline prints goes to standard error. */
static FILE* lw_out;

static bool lw_refuse(const char* format, ...) __attribute__((format(printf, 1, 2)));
static void lw_remark(const char* severity, const char* format, ...) __attribute__((format(printf, 2, 3)));
/* Each form has its own way. */
static void lw_tell(const char* severity, const char* text);

/* An argument may be lw_cause itself. */
static bool lw_refuse(const char* format, ...) {
    char text[sizeof lw_cause];
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);
    memcpy(lw_cause, text, strlen(text) + 1);
    return false;
}

static void lw_remark(const char* severity, const char* format, ...) {
    char text[sizeof lw_cause];
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);
    lw_tell(severity, text);
}

static bool lw_take_standard_output(void) {
    const int copy = dup(STDOUT_FILENO);
    lw_out = copy < 0 ? NULL : fdopen(copy, "w");
    if (lw_out == NULL || dup2(STDERR_FILENO, STDOUT_FILENO) < 0) {
        return lw_refuse("cannot use standard output: %s", strerror(errno));
    }
    return true;
}

/* A name or a message must not break its line. */
static void lw_put_plainly(const char* text) {
    for (; *text != '\0'; text++) {
        fputc((unsigned char)*text < ' ' ? ' ' : *text, lw_out);
    }
}

/* A part of a longer text. `at` is NULL once lw_next_part has taken the last. */
typedef struct lw_text {
    const char* at;
    size_t length;
} lw_text;

/* For "%.*s". */
#define LW_SHOWN(text) (int)((text).length < 200 ? (text).length : 200), (text).at

static lw_text lw_text_of(const char* string) {
    const lw_text text = {string, strlen(string)};
    return text;
}

static bool lw_is(lw_text text, const char* word) {
    return text.length == strlen(word) && memcmp(text.at, word, text.length) == 0;
}

static bool lw_skip(lw_text* text, const char* prefix) {
    const size_t length = strlen(prefix);
    if (text->length < length || memcmp(text->at, prefix, length) != 0) {
        return false;
    }
    text->at += length;
    text->length -= length;
    return true;
}

static bool lw_is_blank(char c) {
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

static lw_text lw_trimmed(lw_text text) {
    for (; text.length > 0 && lw_is_blank(text.at[0]); text.length--) {
        text.at++;
    }
    while (text.length > 0 && lw_is_blank(text.at[text.length - 1])) {
        text.length--;
    }
    return text;
}

/* Takes what stands before the next separator off the text, and gives it without blanks around it. */
static lw_text lw_next_part(lw_text* rest, const char* separator) {
    lw_text part = {rest->at, 0};
    while (!lw_skip(rest, separator)) {
        if (rest->length == 0) {
            rest->at = NULL;
            break;
        }
        rest->at++;
        rest->length--;
        part.length++;
    }
    return lw_trimmed(part);
}

static int64_t lw_count_parts(lw_text text, const char* separator) {
    int64_t count = 0;
    for (; text.at != NULL; count++) {
        lw_next_part(&text, separator);
    }
    return count;
}
