#pragma once

#include "engine/base/id.h"

#include <string>
#include <string_view>
#include <vector>

namespace lw {

/// The bytes [begin, end) of a source file. Without a file it points nowhere and is false.
struct Span {
    FileId file;
    uint32_t begin = 0;
    uint32_t end = 0;

    explicit operator bool() const { return static_cast<bool>(file); }
    bool operator==(const Span&) const = default;
};

/// Both count from 1. A column counts characters, not bytes.
struct Position {
    int line = 0;
    int column = 0;
};

/// The UTF-8 text of one file that a document read.
class SourceFile {
public:
    SourceFile(std::string path, std::string text);

    const std::string& path() const { return path_; }
    const std::string& text() const { return text_; }
    Position position(uint32_t offset) const;
    /// Without its line ending.
    std::string_view line(int number) const;

private:
    std::string path_;
    std::string text_;
    std::vector<uint32_t> line_starts_;
};

/// The document's own file comes first.
using Sources = Table<FileId, SourceFile>;

} // namespace lw
