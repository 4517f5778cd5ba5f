#pragma once

#include "tests/property/making/case.h"

#include <functional>

namespace lw::property {

/// Takes away trials, outputs, Funcs, lines, terms and size for as long as the case still fails.
Case shrink(Case test, const std::function<bool(const Case&)>& still_fails);

} // namespace lw::property
