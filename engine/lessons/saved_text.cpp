#include "engine/lessons/saved_text.h"

#include "engine/live/array.h"

#include <unicode/ucnv.h>
#include <unicode/unistr.h>

#include <array>
#include <cstdio>
#include <memory>
#include <system_error>

namespace lw {

std::string decode_saved_text(const std::string& bytes) {
    const auto size = static_cast<int32_t>(bytes.size());
    UErrorCode status = U_ZERO_ERROR;
    int32_t mark = 0;
    const char* encoding = ucnv_detectUnicodeSignature(bytes.data(), size, &mark, &status);
    icu::UnicodeString decoded(bytes.data() + mark, size - mark, encoding != nullptr ? encoding : "UTF-8");
    std::string text;
    decoded.findAndReplace(u"\r\n", u"\n").findAndReplace(u"\r", u"\n").toUTF8String(text);
    return text;
}

std::string read_saved_text(const std::string& path) {
    constexpr size_t most_bytes = 4'000'000;
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rbe"), std::fclose);
    std::string bytes;
    std::array<char, 16384> block{};
    while (file && bytes.size() <= most_bytes && std::feof(file.get()) == 0 && std::ferror(file.get()) == 0) {
        bytes.append(block.data(), std::fread(block.data(), 1, block.size(), file.get()));
    }
    if (!file || std::ferror(file.get()) != 0) {
        throw DataError(std::generic_category().message(errno));
    }
    if (bytes.size() > most_bytes) {
        throw DataError("It is larger than 4 MB");
    }
    std::string text = decode_saved_text(bytes);
    if (text.find('\0') != std::string::npos) {
        throw DataError("It is not a text file");
    }
    return text;
}

} // namespace lw
