#pragma once

#include "engine/backend/source/c/library/formula.h"

#include <set>

namespace lw::source::c {

/// The definitions for one kind of compiler and processor, each after those that it needs.
class Section {
public:
    /// That of the scalars, which all others share.
    Section() = default;
    /// Without `register_bytes`, vectors are arrays.
    Section(Section& scalars, int register_bytes) : scalars_(&scalars), register_bytes_(register_bytes) {}

    void define(Type type);
    void define(const Function& function);
    const std::string& text() const { return text_; }

private:
    struct Parameter {
        char letter = 'T';
        std::string name;
    };

    struct Signature {
        char result = 'T';
        std::vector<Parameter> parameters;
    };

    static Signature signature_of(const Formula& formula, const Function& function);
    int holding_of(const Function& function, const Signature& signature) const;
    void add(const Function& function, const Signature& signature, std::string_view body);
    std::string by_halves(const Function& function, const Signature& signature);
    std::string by_lanes(const Function& function, const Signature& signature);

    std::string expand(std::string_view text, const Function& function);
    std::string expand_reference(std::string_view reference, const Function& function);
    std::string spelling_of(char letter, const Function& function);
    std::string name_after_defining(const Function& function);

    Section* scalars_ = this;
    int register_bytes_ = 0;
    std::set<std::string> defined_;
    std::string text_;
};

} // namespace lw::source::c
