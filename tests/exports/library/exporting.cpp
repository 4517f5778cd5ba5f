#include "tests/exports/library/exporting.h"

#include <fmt/core.h>

namespace lw::library {

const std::string_view caller_helpers = R"(
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char last_error[2048];
void note_error(void *context, const char *message) {
    (void)context;
    snprintf(last_error, sizeof last_error, "%s", message);
}

static halide_buffer_t made[256];
static halide_dimension_t shapes[256][3];
static int made_count;

/* Dense and full of ones, with a dimension for each extent that is not negative. */
halide_buffer_t *make(int code, int bits, int width, int height, int channels) {
    halide_buffer_t *buffer = &made[made_count];
    const int extents[] = {width, height, channels};
    int count = 1;
    buffer->dim = shapes[made_count++];
    buffer->type.code = (halide_type_code_t)code;
    buffer->type.bits = (uint8_t)bits;
    buffer->type.lanes = 1;
    for (int d = 0; d < 3 && extents[d] >= 0; d++) {
        buffer->dim[d].extent = extents[d];
        buffer->dim[d].stride = count;
        buffer->dimensions++;
        count *= extents[d];
    }
    buffer->padding = aligned_alloc(64, (size_t)(count * 8 + 64) / 64 * 64);
    buffer->host = (uint8_t *)buffer->padding;
    memset(buffer->host, 0, (size_t)count * 8);
    for (int i = 0; i < count; i++) {
        if (code == halide_type_float) {
            ((float *)buffer->padding)[i] = 1;
        } else {
            buffer->host[i * bits / 8] = 1;
        }
    }
    return buffer;
}

halide_buffer_t *asking(halide_buffer_t *buffer) {
    buffer->host = NULL;
    return buffer;
}

void show(const char *name, const halide_buffer_t *buffer) {
    printf("%s %d.%d", name, buffer->type.code, buffer->type.bits);
    for (int d = 0; d < buffer->dimensions; d++) {
        printf(" [%d %d %d]", buffer->dim[d].min, buffer->dim[d].extent, buffer->dim[d].stride);
    }
    printf("\n");
}
)";

Outcome try_export(const Scratch& scratch, std::string_view text, std::vector<std::string> words,
                   const std::string& format) {
    std::filesystem::create_directories(scratch.path("source"));
    words.insert(words.begin(),
                 {"export", scratch.write("source/document.cpp", text), "--to", format, "--output", scratch.path()});
    return run_loopwright(scratch, std::move(words));
}

std::string must_export(const Scratch& scratch, std::string_view text, std::vector<std::string> words,
                        const std::string& format) {
    const Outcome outcome = try_export(scratch, text, std::move(words), format);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return outcome.err;
}

std::string output_of_caller(const Scratch& scratch, std::string_view caller, const std::string& compiler) {
    scratch.write("source/caller.c", caller);
    return must_run(scratch, fmt::format("{} {} -I. source/caller.c *.c -o caller -pthread -lm && ./caller", compiler,
                                         strict_warnings));
}

bool has_text(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

} // namespace lw::library
