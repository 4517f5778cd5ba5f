#include "engine/base/source.h"

#include <algorithm>

namespace lw {

SourceFile::SourceFile(std::string path, std::string text)
    : path_(std::move(path)), text_(std::move(text)), line_starts_{0} {
    for (uint32_t offset = 0; offset < text_.size(); offset++) {
        if (text_[offset] == '\n' || (text_[offset] == '\r' && text_[offset + 1] != '\n')) {
            line_starts_.push_back(offset + 1);
        }
    }
}

Position SourceFile::position(uint32_t offset) const {
    offset = std::min(offset, static_cast<uint32_t>(text_.size()));
    const auto next_line = std::upper_bound(line_starts_.begin(), line_starts_.end(), offset);
    const auto starts_character = [](char byte) { return (static_cast<unsigned char>(byte) & 0xC0) != 0x80; };
    const auto before = std::count_if(text_.begin() + *(next_line - 1), text_.begin() + offset, starts_character);
    return {static_cast<int>(next_line - line_starts_.begin()), static_cast<int>(before) + 1};
}

std::string_view SourceFile::line(int number) const {
    if (number < 1 || number > static_cast<int>(line_starts_.size())) {
        return {};
    }
    std::string_view rest = std::string_view(text_).substr(line_starts_[number - 1]);
    return rest.substr(0, rest.find_first_of("\r\n"));
}

} // namespace lw
