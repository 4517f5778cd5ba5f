#pragma once

// A confirmation in words, for the command and the window alike.

#include "app/confirm/confirm.h"

namespace lw {

/// "same result", "same but for rounding", "differs at 12 of 4096 points", "not confirmed".
std::string finding_words(const ConfirmedVersion& version);
/// "1920 × 1080, 8 threads, x86-64-linux-avx2"
std::string conditions_words(const Confirmation& confirmation);
/// Sentences: whether the results agree, and how the change looks to each engine.
std::vector<std::string> conclusions(const Confirmation& confirmation);

} // namespace lw
