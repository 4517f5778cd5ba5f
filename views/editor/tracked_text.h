#pragma once

#include "engine/base/source.h"

#include <QString>

#include <climits>
#include <optional>

namespace lw {

/// The positions [begin, end) of the editor's text, in UTF-16 units.
struct CodeRange {
    int begin = 0;
    int end = 0;

    bool touches(int position) const { return begin <= position && position <= end; }
    bool meets(CodeRange other) const { return begin <= other.end && other.begin <= end; }
    bool operator==(const CodeRange&) const = default;
};

/// The one replacement that turns a text into another.
struct TextDifference {
    int position = 0;
    int removed = 0;
    int added = 0;
};

/// The shortest that begins at `latest` or before, and cuts no character in two.
TextDifference difference_of(const QString& before, const QString& after, int latest = INT_MAX);

/// The text of a file as the engine read it.
struct ReadText {
    std::string text;
    /// By which spans name it. A header that several units include may have more than one.
    std::vector<FileId> ids;

    ReadText() = default;
    /// Of the document's own file.
    ReadText(std::string own) : text(std::move(own)), ids{FileId{0}} {}
};

/// A text that the engine read, and the edits made since. It carries the engine's spans over to the editor's text.
class TrackedText {
public:
    TrackedText() = default;
    TrackedText(const ReadText& read, const QString& now);

    /// Takes in an edit, which began at `position` at the latest.
    void follow(const QString& now, int position);

    bool is_of(FileId file) const;
    /// Nothing if the span is in another file or its words were deleted.
    std::optional<CodeRange> find(Span span) const;
    /// Nothing if any edit has reached the span or its ends.
    std::optional<CodeRange> find_untouched(Span span) const;
    /// The words of a line, counted from 1, without its indentation.
    Span line(int number) const;

private:
    int position_of(uint32_t offset) const;

    std::optional<SourceFile> read_;
    std::vector<FileId> ids_;
    /// The position of each byte of the text that was read, and of its end.
    std::vector<int> positions_;
    std::vector<TextDifference> edits_;
    QString now_;
};

} // namespace lw
