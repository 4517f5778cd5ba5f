#pragma once

#include <string>

namespace lw {

/// UTF-8 with `\n` between its lines, from UTF-8 or whatever a byte order mark names. Stray bytes become U+FFFD.
std::string decode_saved_text(const std::string& bytes);

/// Reads and decodes a file. Throws DataError with the cause alone, also if it is no text or too large for the editor.
std::string read_saved_text(const std::string& path);

} // namespace lw
