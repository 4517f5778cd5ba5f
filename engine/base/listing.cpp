#include "engine/base/listing.h"

#include <fmt/core.h>

namespace lw {

std::string to_text(const Listing& listing, std::string_view comment) {
    std::string text;
    for (const Listing::Line& line : listing.lines) {
        text.append(static_cast<size_t>(line.depth) * 2, ' ').append(line.text);
        if (!line.label.empty() || !line.remark.empty()) {
            const bool both = !line.label.empty() && !line.remark.empty();
            text += fmt::format("{}{} {}{}{}", line.text.empty() ? "" : "  ", comment, line.label, both ? ", " : "",
                                line.remark);
        }
        text += '\n';
    }
    return text;
}

} // namespace lw
