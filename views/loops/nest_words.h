#pragma once

#include "views/loops/nest_layout.h"
#include "views/loops/nest_times.h"

namespace lw {

inline QString qt(const std::string& text) {
    return QString::fromStdString(text);
}

/// "folded from 66"
QString fold_text(const Nest::Allocation& storage);
/// "shared", "device": `home_remark` for where there is little room.
QString home_word(const Nest::Allocation& storage);
/// "f32 258×4"
QString shape_text(const Nest::Allocation& storage);
/// An item in full sentences, for where its words had to be cut short.
QString describe_item(const NestLayout::Item& item, const NestTimes& times);

} // namespace lw
