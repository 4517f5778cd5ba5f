#pragma once

// How statements and the links of chains are put into a text, and taken out of it, in the text's own layout.

#include "engine/base/text_edit.h"
#include "engine/front/edit/script/script.h"
#include "engine/front/edit/spelling/phrase.h"

namespace lw::edit {

/// Each is indented as far as it should be beyond the first.
using Lines = std::vector<std::string>;

/// A place for statements: after a finished step, or if `inside`, first in the block that the step ran.
struct Slot {
    int step = 0;
    bool inside = false;

    bool operator==(const Slot&) const = default;
};

// statements.cpp
/// These add braces to a branch or a loop that has none.
void insert_at(const Script& script, Slot slot, const Lines& lines, TextEdit& edit);
void insert_before(const Script& script, int step, const Lines& lines, TextEdit& edit);
/// Its comments stay.
void erase_statement(const Script& script, int step, TextEdit& edit);
/// `head {`, the lines, and `}`.
Lines braced(const Text& text, std::string_view head, const Lines& lines);
/// With a line's end and this indentation between them.
std::string joined(const Text& text, const Lines& lines, std::string_view indent);
/// Moves the lines that begin in [begin, end) one level in.
void indent_lines(const Text& text, uint32_t begin, uint32_t end, TextEdit& edit);

// chains.cpp
/// Whether the document gives each directive a statement of its own.
bool avoids_chains(const Script& script);
/// `subject.a().b();` on as few lines as suit the place.
Lines chain_statement(const Script& script, Slot slot, std::string_view subject, const SpeltCalls& calls);
void extend_chain(const Script& script, const Link& after, const SpeltCalls& calls, TextEdit& edit);
/// Changes no more of it than differs.
void replace_link(const Script& script, const Link& link, const SpeltCalls& calls, TextEdit& edit);
/// A statement goes too if nothing is left of it. Comments stay.
void erase_links(const Script& script, const Links& links, TextEdit& edit);
void comment_out(const Script& script, const Links& links, TextEdit& edit);
/// Takes an argument out of a call, with its comma.
void erase_argument(const Text& text, const std::vector<Span>& arguments, size_t index, TextEdit& edit);

} // namespace lw::edit
