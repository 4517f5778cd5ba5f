/* ---- Numbers of each type ---- */

typedef struct lw_type {
    int code, bits;
} lw_type;

/* A float is in `real`, and all else in `whole`. */
typedef struct lw_number {
    int64_t whole;
    double real;
} lw_number;

typedef union lw_element {
    int8_t i8;
    int16_t i16;
    int32_t i32;
    int64_t i64;
    float f32;
    double f64;
} lw_element;

typedef struct lw_spelling {
    char text[48];
} lw_spelling;

static lw_type lw_type_with(int code, int bits) {
    const lw_type type = {code, bits};
    return type;
}

static bool lw_is_float(lw_type type) {
    return type.code == halide_type_float;
}

static bool lw_is_signed(lw_type type) {
    return type.code == halide_type_int;
}

static size_t lw_bytes_of(lw_type type) {
    return (size_t)(type.bits + 7) / 8;
}

static lw_spelling lw_type_name(lw_type type) {
    lw_spelling name = {"bool"};
    if (type.bits > 1) {
        const char* kind = lw_is_float(type) ? "float" : lw_is_signed(type) ? "int" : "uint";
        snprintf(name.text, sizeof name.text, "%s%d", kind, type.bits);
    }
    return name;
}

static lw_number lw_highest(lw_type type) {
    const lw_number number = {(int64_t)(UINT64_MAX >> (64 - type.bits + lw_is_signed(type))), 0};
    return number;
}

static lw_number lw_lowest(lw_type type) {
    const lw_number number = {lw_is_signed(type) ? ~lw_highest(type).whole : 0, 0};
    return number;
}

static bool lw_is_below(lw_type type, lw_number a, lw_number b) {
    return lw_is_float(type)    ? a.real < b.real
           : lw_is_signed(type) ? a.whole < b.whole
                                : (uint64_t)a.whole < (uint64_t)b.whole;
}

static lw_number lw_load(lw_type type, const void* address) {
    lw_element element = {0};
    lw_number number = {0, 0};
    memcpy(&element, address, lw_bytes_of(type));
    if (lw_is_float(type)) {
        number.real = type.bits == 32 ? element.f32 : element.f64;
        return number;
    }
    number.whole = type.bits <= 8    ? element.i8
                   : type.bits == 16 ? element.i16
                   : type.bits == 32 ? element.i32
                                     : element.i64;
    number.whole &= lw_is_signed(type) ? -1 : lw_highest(type).whole;
    return number;
}

static void lw_store(lw_type type, void* address, lw_number number) {
    if (lw_is_float(type) && type.bits == 32) {
        *(float*)address = (float)number.real;
    } else if (lw_is_float(type)) {
        *(double*)address = number.real;
    } else if (type.bits <= 8) {
        *(int8_t*)address = (int8_t)number.whole;
    } else if (type.bits == 16) {
        *(int16_t*)address = (int16_t)number.whole;
    } else if (type.bits == 32) {
        *(int32_t*)address = (int32_t)number.whole;
    } else {
        *(int64_t*)address = number.whole;
    }
}

static double lw_read_real(lw_type type, const char* text, char** end) {
    return type.bits == 32 ? strtof(text, end) : strtod(text, end);
}

/* A float gets as many digits as it needs to be read back as it is. */
static lw_spelling lw_spell(lw_type type, lw_number number) {
    lw_spelling spelt;
    if (lw_is_float(type)) {
        int digits = type.bits == 32 ? FLT_DIG : DBL_DIG;
        do {
            snprintf(spelt.text, sizeof spelt.text, "%.*g", digits, number.real);
        } while (++digits <= DBL_DECIMAL_DIG && lw_read_real(type, spelt.text, NULL) != number.real);
    } else if (type.bits == 1) {
        snprintf(spelt.text, sizeof spelt.text, "%s", number.whole != 0 ? "true" : "false");
    } else if (lw_is_signed(type)) {
        snprintf(spelt.text, sizeof spelt.text, "%" PRId64, number.whole);
    } else {
        snprintf(spelt.text, sizeof spelt.text, "%" PRIu64, (uint64_t)number.whole);
    }
    return spelt;
}

static bool lw_scan_number(lw_type type, lw_text text, lw_number* number) {
    char digits[512];
    char* end = NULL;
    number->whole = 0;
    number->real = 0;
    if (type.bits == 1) {
        number->whole = lw_is(text, "true") || lw_is(text, "1");
        return number->whole != 0 || lw_is(text, "false") || lw_is(text, "0");
    }
    if (text.length == 0 || text.length >= sizeof digits) {
        return false;
    }
    memcpy(digits, text.at, text.length);
    digits[text.length] = '\0';
    errno = 0;
    if (lw_is_float(type)) {
        number->real = lw_read_real(type, digits, &end);
        return end == digits + text.length && (errno == 0 || (number->real != 0 && isfinite(number->real)));
    }
    number->whole = lw_is_signed(type) ? strtoll(digits, &end, 10) : (int64_t)strtoull(digits, &end, 10);
    return end == digits + text.length && errno == 0 && (lw_is_signed(type) || strchr(digits, '-') == NULL) &&
           !lw_is_below(type, *number, lw_lowest(type)) && !lw_is_below(type, lw_highest(type), *number);
}

static bool lw_parse_number(lw_type type, lw_text text, lw_number* number) {
    if (lw_scan_number(type, text, number)) {
        return true;
    }
    if (type.bits == 1 || lw_is_float(type)) {
        return lw_refuse("'%.*s' is not a %s: write %s", LW_SHOWN(text), lw_type_name(type).text,
                         type.bits == 1 ? "true or false" : "a number such as 0.5 or 1e-3");
    }
    return lw_refuse("'%.*s' is not a %s: write a whole number from %s to %s", LW_SHOWN(text), lw_type_name(type).text,
                     lw_spell(type, lw_lowest(type)).text, lw_spell(type, lw_highest(type)).text);
}

static bool lw_scan_coordinate(lw_text text, int64_t* coordinate) {
    lw_number number;
    const bool is_number = lw_scan_number(lw_type_with(halide_type_int, 32), text, &number);
    *coordinate = number.whole;
    return is_number;
}

static bool lw_parse_runs(lw_text text, int* runs) {
    int64_t count = 0;
    if (!lw_scan_coordinate(text, &count) || count < 1 || count > 100000000) {
        return lw_refuse("'%.*s' is no number of runs: write one from 1 to 100000000", LW_SHOWN(text));
    }
    *runs = (int)count;
    return true;
}
