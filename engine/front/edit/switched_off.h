#pragma once

#include "engine/base/source.h"
#include "engine/base/text_edit.h"

namespace lw {

/// A comment that holds nothing but directives, whether `Move::SwitchOff` or a person wrote it.
struct SwitchedOff {
    Span comment;
    /// Such as `vectorize(x, 8)`.
    std::string call;
    /// The C++ that it was called on, such as `blur_y` or `sum.update(0)`.
    std::string subject;
};

/// Those of the document's own text, which need not be a legal one. It only reads tokens, so it suits any thread.
std::vector<SwitchedOff> switched_off(std::string_view text, FileId file = FileId{0});
/// Those of all files.
std::vector<SwitchedOff> switched_off(const Sources& sources);
/// Makes code of one of them again. It is empty for any other span.
TextEdit switch_on(std::string_view text, Span comment);

} // namespace lw
