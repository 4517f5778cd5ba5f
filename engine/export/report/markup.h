#pragma once

// The pieces that all sections of a report are made of. Whatever takes `text` escapes it, and `html` is taken as it is.

#include "engine/base/listing.h"
#include "engine/live/results.h"

namespace lw::report {

/// Fit for an element's content and for a quoted attribute.
std::string escaped(std::string_view text);
/// Nothing if the text is empty.
std::string in_span(std::string_view classes, std::string_view text);
/// "8.3%", of a share from 0 to 1.
std::string percent(double share);
/// Blank for a share that is too small to print.
std::string heat_cell(double share);
/// A heading over some content. Nothing if that is empty.
std::string block(std::string_view heading, std::string_view note, std::string_view html);

/// What an element stands for. A click on it lights the nearest match in each other section.
struct Subject {
    FuncId func;
    PlaceId place;
    Span span;
    Listing::Anchor anchor;
};

/// What the sections know of one revision.
class Page {
public:
    explicit Page(const LoweredResult& result);

    const LoweredResult& result() const { return result_; }
    FuncId func_of(StageId stage) const;
    /// The class that sets the variable `--stage` to the Func's colour, which is that in the window.
    std::string colour_class(FuncId func) const;
    /// The number in that class: 1 to 7, or 0 for what has no loops.
    int colour_number(FuncId func) const;
    std::string swatch(FuncId func) const;
    /// Attributes, each after a space.
    std::string links(const Subject& subject) const;
    /// The id of a line of the source.
    std::string line_id(Span span) const;

private:
    const LoweredResult& result_;
    std::map<FuncId, int> slots_;
};

std::string line_id(FileId file, int line);

} // namespace lw::report
