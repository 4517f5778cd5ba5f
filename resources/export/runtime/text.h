/* Messages. A word is an integer or a bool that is extended to 64 bits, an address, or the bits of a double. In a
   pattern, each {i}, {u}, {b}, {f} (float), {d} (double) or {s} (string) stands for one, and other braces are doubled.
 */

LW_API int64_t lw_word_of(double value) {
    int64_t word;
    __builtin_memcpy(&word, &value, sizeof word);
    return word;
}

LW_API double lw_double_of(int64_t word) {
    double value;
    __builtin_memcpy(&value, &word, sizeof value);
    return value;
}

LW_API int64_t lw_address_word(const void* address) {
    return (int64_t)(uintptr_t)address;
}

LW_API bool lw_is_same_text(const char* a, const char* b) {
    while (*a != 0 && *a == *b) {
        a++;
        b++;
    }
    return *a == *b;
}

/* What has no room is left out, but counts toward the length. */
typedef struct lw_text {
    char* characters;
    size_t room;
    size_t length;
} lw_text;

LW_API void lw_add_character(lw_text* text, char character) {
    if (text->length + 1 < text->room) {
        text->characters[text->length] = character;
        text->characters[text->length + 1] = 0;
    }
    text->length++;
}

LW_API void lw_add_string(lw_text* text, const char* string) {
    for (; *string != 0; string++) {
        lw_add_character(text, *string);
    }
}

LW_API void lw_add_unsigned(lw_text* text, uint64_t value) {
    char digits[20];
    int count = 0;
    do {
        digits[count++] = (char)('0' + value % 10);
        value /= 10;
    } while (value != 0);
    while (count > 0) {
        lw_add_character(text, digits[--count]);
    }
}

LW_API void lw_add_word(lw_text* text, char letter, int64_t word) {
    if (letter == 'f' || letter == 'd') {
        char digits[64];
        lw_system_spell(digits, sizeof digits, lw_double_of(word), letter == 'd');
        lw_add_string(text, digits);
    } else if (letter == 's') {
        lw_add_string(text, (const char*)(uintptr_t)word);
    } else if (letter == 'b') {
        lw_add_string(text, word != 0 ? "true" : "false");
    } else if (letter == 'i' && word < 0) {
        lw_add_character(text, '-');
        lw_add_unsigned(text, 0 - (uint64_t)word);
    } else {
        lw_add_unsigned(text, (uint64_t)word);
    }
}

/* Gives the length of the whole, which has fitted if that is less than the room. */
LW_API size_t lw_fill_in(char* characters, size_t room, const char* pattern, const int64_t* words) {
    lw_text text = {characters, room, 0};
    characters[0] = 0;
    while (*pattern != 0) {
        if (words && pattern[0] == '{' && pattern[1] != 0 && pattern[1] != '{' && pattern[2] == '}') {
            lw_add_word(&text, pattern[1], *words++);
            pattern += 3;
        } else {
            lw_add_character(&text, *pattern);
            pattern += (*pattern == '{' || *pattern == '}') && pattern[1] == pattern[0] ? 2 : 1;
        }
    }
    return text.length;
}

/* Writes a line. `words` may be null if the pattern needs none. */
LW_API void lw_print(lw_run* run, const char* pattern, const int64_t* words) {
    char short_line[256];
    size_t length = lw_fill_in(short_line, sizeof short_line, pattern, words);
    char* long_line = length + 2 > sizeof short_line ? (char*)lw_system_allocate(length + 2) : NULL;
    char* line = long_line ? long_line : short_line;
    if (long_line) {
        lw_fill_in(long_line, length + 2, pattern, words);
    } else if (length + 2 > sizeof short_line) {
        length = sizeof short_line - 2;
    }
    line[length] = '\n';
    line[length + 1] = 0;
    halide_print(run->user_context, line);
    if (long_line) {
        lw_system_free(long_line);
    }
}
