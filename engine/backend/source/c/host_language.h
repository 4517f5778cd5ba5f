#pragma once

#include "engine/backend/source/language.h"

namespace lw::source::c {

/// C and C++ on the host.
class HostLanguage : public Language {
public:
    std::string type(Type type) const override;
    std::string_view exact() const override { return ""; }
    bool is_keyword(std::string_view word) const override;
    bool is_type(std::string_view word) const override;
    bool is_reserved(std::string_view word) const override;
};

} // namespace lw::source::c
