#include "views/listing/running_lines.h"

namespace lw {

int line_of_store(const Outline& outline, const RunPoint& point) {
    int of_place = -1;
    // From the end, since the lines that name a store's parts come before it.
    for (int line = outline.size() - 1; line >= 0 && point.place; line--) {
        if (outline[line].stmt == point.stmt && point.stmt) {
            return line;
        }
        const bool is_code = outline[line].kind == Listing::Kind::Code && outline[line].text != "}";
        if (of_place < 0 && is_code && outline[line].place == point.place) {
            of_place = line;
        }
    }
    return of_place;
}

std::map<int, QString> loop_values_round(const Outline& outline, int line, const RunPoint& point) {
    std::map<int, QString> values;
    for (; line >= 0; line = outline.parent(line)) {
        const RunPoint::Loop* loop = point.loop_at(outline[line].place);
        if (loop && outline[line].kind == Listing::Kind::Loop) {
            values[line] = loop->label;
        }
    }
    return values;
}

} // namespace lw
