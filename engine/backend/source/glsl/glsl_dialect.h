#pragma once

#include "engine/backend/source/dialect.h"

namespace lw::source {

class GlslDialect : public Dialect {
public:
    std::string type(Type type) const override;
    std::string literal(Scalar value) const override;
    std::string conversion(Type from, Type to) const override;
    std::string function(std::string_view word, Type type) const override;
    std::string position(LoopKind kind, int axis) const override;
    std::string_view exact() const override { return "precise "; }
    bool is_keyword(std::string_view word) const override;
    bool is_type(std::string_view word) const override;
};

} // namespace lw::source
