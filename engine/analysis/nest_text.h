#pragma once

#include "engine/analysis/nest.h"

namespace lw {

/// One node of the nest in words. The text starts with a keyword.
struct NestLine {
    std::string text;
    std::string remark;

    void add_remark(std::string_view more) { remark.append(remark.empty() || more.empty() ? "" : ", ").append(more); }
};

NestLine nest_line(const Nest::Node& node);

} // namespace lw
