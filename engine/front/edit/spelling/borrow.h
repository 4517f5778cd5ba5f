#pragma once

#include "engine/front/edit/script/script.h"
#include "engine/front/edit/spelling/phrase.h"

namespace lw::edit {

/// An argument of a link as it is written, to be written again elsewhere.
Word borrow(const Script& script, const Link& link, size_t argument);

/// Links of one stage as phrases for another, or for the same one in another place. Each dimension stands for the one
/// in its position, and the loops that the links make are made anew.
Phrases borrow_links(const Script& script, const Links& links, const StageName& to);

/// The Func and the loop of a level that is a loop.
std::vector<Word> level_words(const Script& script, const Move::Level& level);

} // namespace lw::edit
