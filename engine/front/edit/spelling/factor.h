#pragma once

#include "engine/base/text_edit.h"
#include "engine/front/edit/script/text.h"
#include "engine/pipeline/pipeline.h"

namespace lw::edit {

/// The split that made a loop, also one that has been renamed since. Absent if none did.
DirectiveId split_behind(const Pipeline& pipeline, StageId stage, std::string_view loop);

/// The factor of a split, as it is written.
struct WrittenFactor {
    /// The argument.
    Span span;
    int64_t value = 1;
    /// The number that it is, or that a constant or a parameter which it names is given. Only splits read it.
    Span number;
    /// The factor is `multiple * symbol / divisor`.
    Span symbol;
    int64_t symbol_value = 1;
    bool symbol_comes_first = false;
};

/// Nothing if it is not known before the run, or not written in this text.
std::optional<WrittenFactor> written_factor(const Text& text, const Pipeline& pipeline, DirectiveId split);
/// The argument for another value, in terms of the same symbol.
std::string scaled(const Text& text, const WrittenFactor& factor, int64_t value);

} // namespace lw::edit
