#pragma once

#include "engine/front/front.h"

#include <gmock/gmock.h>

namespace lw {

/// A document, read for a target with 32-byte vectors whatever the machine.
FrontResult read(const std::string& text, FrontRequest request = {});
/// The messages of all its errors, each after its line and column: "2:7: expected ';'".
std::string errors_in(const std::string& text, const FrontRequest& request = {});
/// What the host code of a sketch prints, or else its errors.
std::string printed_by(const std::string& code);
/// A generator with a two-dimensional `input` and `output` of floats, and Vars `x` and `y`. `body` is on line 2.
std::string generator_with(const std::string& members, const std::string& body);

std::string text_at(const FrontResult& result, Span span);
/// Throws if there is none.
const Func& func_named(const FrontResult& result, std::string_view name);
Expr definition_of(const FrontResult& result, std::string_view name, int stage = 0);

/// A text, and what it must give or contain.
struct Example {
    std::string text;
    std::string expected;
};

/// Each text must be refused with a message that contains what is expected.
void expect_refused(const std::string& prelude, const std::vector<Example>& examples);

} // namespace lw
